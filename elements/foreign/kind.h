/* The kinds of device memory that other libraries define. */
#pragma once

#include <gst/video/video.h>

#include "core/loan.h"

typedef struct {
  const char *feature;
  const char *const *outputs; /* the formats that we can produce in it */

  /* Recognises a buffer whatever its caps. Without this, the caps' feature decides. */
  bool (*holds)(GstBuffer *buffer);

  /* The loan keeps the buffer. `queue` is on a GPU. */
  bool (*open)(GstBuffer *buffer, GstMapFlags access, ScintQueue *queue, ScintLoan *loan,
               GError **error);

  /* Not yet configured. It takes the caps, and finds its buffers' size itself. */
  GstBufferPool *(*new_pool)(GstElement *element, ScintQueue *queue, GError **error);

  /* Optional: the type of GstContext that its elements share, and ours of that type. */
  const char *context_type;
  GstContext *(*new_context)(ScintQueue *queue, GError **error);
} GstScintForeignKind;

/* Those in this build. NULL-terminated. */
extern const GstScintForeignKind *const gst_scint_foreign_kinds[];

/* The first that the caps name, or NULL. */
const GstScintForeignKind *gst_scint_foreign_kind_of(const GstCaps *caps);

/* A queue for exchanging frames with them: on the element's GPU, or for the CPU back end on the
 * first. */
ScintQueue *gst_scint_foreign_queue(ScintQueue **queue, ScintDevice device, GError **error);

/* Answers a query for a context that a kind knows, so that neighbours allocate where we work. */
bool gst_scint_foreign_answer(GstElement *element, int device_id, GstQuery *query);
