/* Scint's interface for applications. Link with gstreamer-scint-1.0. */
#pragma once

#include <gst/gst.h>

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

#define GST_SCINT_KEYPOINTS "keypoints" /* records: ScintKeypoint */
#define GST_SCINT_RANGE "range"         /* no records: the window that scintconvert used */

/* A frame's results of one kind, or NULL. The frame owns them. Mapping them waits for the GPU. */
GST_SCINT_API GstBuffer *gst_scint_get_results(GstBuffer *frame, const char *kind);

/* Registers the elements. The plugin does this; call it with NULL only to do without the plugin. */
GST_SCINT_API gboolean gst_scint_register_elements(GstPlugin *plugin);

G_END_DECLS
