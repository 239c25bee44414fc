/* A scan's geometry in caps, as the text of the properties that set it. */
#pragma once

#include "elements/properties.h"

#define GST_SCINT_SCAN_FIELD "scint-scan"

/* Sets the field in `out`, for a frame of `in`'s size. */
void gst_scint_scan_to_caps(GObjectClass *klass, const GstScintSchema *schema, const void *settings,
                            const GstCaps *in, GstCaps *out);

/* Sets the properties that are at their defaults. */
void gst_scint_scan_from_caps(GObjectClass *klass, const GstScintSchema *schema, void *settings,
                              const GstCaps *in);
