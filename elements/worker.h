/* Turns input buffers into output buffers, under one configuration at a time. Used only by the
 * streaming thread. */
#pragma once

#include "core/lanes.h"
#include "elements/element.h"
#include "elements/export.h"
#include "elements/import.h"

/* How far the volume of an operator with a turn has got. */
typedef struct {
  int gathered; /* slices of one that is not whole yet */
  bool is_whole, is_turning;
  int next_view;
  GstClockTime start; /* of a run of views at one frame rate */
  guint64 since_start, total;
  int rate[2];
} GstScintTurntable;

typedef struct {
  const GstScintElementInfo *info;
  GstScintOwner owner;
  ScintLanes *lanes; /* NULL until configured */
  ScintLayout in_layout, out_layout;
  const GstScintForeignKind *declared; /* by the input's caps */
  GstScintImporter frames, lists[SCINT_LIST_KINDS];
  GstScintExporter exporter;
  GstScintAllocator *outputs, *results;
  GstScintTurntable table;
} GstScintWorker;

/* Plans for these caps, and sets the output's size in them, which must be among those offered.
 * On failure the worker is as it was. */
bool gst_scint_worker_configure(GstScintWorker *worker, const GstScintOwner *owner,
                                const void *settings, const GstCaps *in, GstCaps *out,
                                const GstCaps *offered, GError **error);

/* Whether the present plan serves these caps. If so, sets the output's size in them. */
bool gst_scint_worker_serves(const GstScintWorker *worker, const GstCaps *in, GstCaps *out);

/* The caps that were agreed, which also say what memory the frames are in. */
void gst_scint_worker_set_caps(GstScintWorker *worker, const GstCaps *in, GstCaps *out);

void gst_scint_worker_clear(GstScintWorker *worker);

/* Returns once the work is queued. In a turn, either the input or the output is NULL, and `number`
 * is that of the other's slice or view. */
bool gst_scint_worker_process(GstScintWorker *worker, GstBuffer *input, int number,
                              GstBuffer **output, GError **error);
