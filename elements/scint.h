/* Scint's interface for applications. Link with gstreamer-scint-1.0. */
#pragma once

/* nvcc 12 defines as a macro the name of an attribute that GLib asks about. */
#pragma push_macro("__noinline__")
#undef __noinline__
#include <gst/gst.h>
#pragma pop_macro("__noinline__")

#include "records.h"

G_BEGIN_DECLS

#define GST_SCINT_API __attribute__((visibility("default")))

/* The caps feature of frames in Scint's memory. Pipelines never need to name it. */
#define GST_SCINT_CAPS_FEATURE "memory:ScintCuda"

/* The GstCustomMeta that carries results. Each field of its structure is a GstBuffer that holds a
 * ScintResultsHeader and the records after it. */
#define GST_SCINT_RESULTS_META "GstScintResultsMeta"

/* The name of the element messages that post-messages=true sends. They have a field of results as
 * in the meta, and the frame's "pts". */
#define GST_SCINT_RESULTS_MESSAGE "scint-results"

#define GST_SCINT_KEYPOINTS "keypoints" /* records: ScintKeypoint or ScintDescribedKeypoint */
#define GST_SCINT_PEAKS "peaks"         /* records: ScintPeak */
#define GST_SCINT_BLOBS "blobs"         /* records: ScintBlob */
#define GST_SCINT_RANGE "range"         /* no records: the window that scintconvert used */
#define GST_SCINT_THRESHOLD "threshold" /* no records: `low` is the level that was measured */

/* A frame's results of one kind, or NULL. The frame owns them. Mapping them waits for the GPU. */
GST_SCINT_API GstBuffer *gst_scint_get_results(GstBuffer *frame, const char *kind);

/* The GstCustomMeta of a frame in a scan. Its structure may have the "angle" in degrees, as a
 * double, a projection's "index" in its scan, as an int, and a "role" of "flat" or "dark". */
#define GST_SCINT_VIEW_META "GstScintViewMeta"

GST_SCINT_API gboolean gst_scint_get_angle(GstBuffer *frame, double *degrees);

#define GST_SCINT_MAX_PLANES 4

/* A frame in CUDA memory, in the primary context of its device. */
typedef struct {
  void *data[GST_SCINT_MAX_PLANES];   /* in the order of GstVideoInfo's planes */
  size_t pitch[GST_SCINT_MAX_PLANES]; /* bytes from one row to the next */
  void *stream;                       /* a cudaStream_t; work queued in it sees the whole frame */
  int device_id;

  /*< private >*/
  GstMapFlags access;
  GstMemory *memory;
} GstScintDeviceFrame;

/* Lends a frame that came from a Scint element, without waiting for the GPU or copying. Queue your
 * work in frame->stream and then unmap; the memory is not reused until that work is over.
 * GST_MAP_WRITE needs a writable buffer whose memory nobody shares. */
GST_SCINT_API gboolean gst_scint_map_device(GstBuffer *buffer, GstMapFlags access,
                                            GstScintDeviceFrame *frame, GError **error);
GST_SCINT_API gboolean gst_scint_unmap_device(GstScintDeviceFrame *frame, GError **error);

/* Turns your own device memory into buffers for an appsrc with these caps. One thread at a time may
 * use it. Its buffers may outlive it. */
typedef struct GstScintWrapper GstScintWrapper;
GST_SCINT_API GstScintWrapper *gst_scint_wrapper_new(const GstCaps *caps, int device_id,
                                                     GError **error);
GST_SCINT_API void gst_scint_wrapper_free(GstScintWrapper *wrapper);

/* Takes the frame's `data`, `pitch` and `stream`, which is the one that fills it (NULL: the default
 * stream). Each plane must have pitch x rows bytes. The frame is read in place if its pointers and
 * pitches are multiples of 16, and otherwise copied on the device. It is never written.
 *
 * `give_back(data)` is called once the memory is yours again: always, even on failure, and from any
 * thread. It must not free the wrapper. */
GST_SCINT_API GstBuffer *gst_scint_wrap(GstScintWrapper *wrapper, const GstScintDeviceFrame *frame,
                                        GDestroyNotify give_back, gpointer data, GError **error);

/* One line on a GPU and its driver, or on why it cannot be used. Free it with g_free(). */
GST_SCINT_API char *gst_scint_describe_gpu(int device_id);

/* Registers the elements. The plugin does this; call it with NULL only to do without the plugin. */
GST_SCINT_API gboolean gst_scint_register_elements(GstPlugin *plugin);

G_END_DECLS
