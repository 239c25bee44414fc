/* Logging, and errors on the bus. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "core/common.h"

GST_DEBUG_CATEGORY_EXTERN(gst_scint_debug);
#define GST_CAT_DEFAULT gst_scint_debug

/* Posts an error of Scint's domain as the matching GStreamer error or warning. */
void gst_scint_report(void *element, GstMessageType type, const GError *error);

/* Posts the error, if there is one. */
GstFlowReturn gst_scint_flow_after(void *element, const GError *error);

/* If no caps came before this buffer, says so, drops it and is false. */
bool gst_scint_require_caps(GstBaseTransform *transform, GstBuffer *buffer);
