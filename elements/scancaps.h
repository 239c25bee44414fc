/* A scan's geometry in caps, as the text of the properties that set it. */
#pragma once

#include "elements/properties.h"

/* For frames whose rows are views, and for frames that are views. */
#define GST_SCINT_SINOGRAM_FIELD "scint-scan"
#define GST_SCINT_PROJECTIONS_FIELD "scint-turn"

/* Adds to `scan` the properties that are not at their defaults. */
void gst_scint_scan_describe(GObjectClass *klass, const GstScintSchema *schema,
                             const void *settings, GstStructure *scan);

/* Sets the properties that are at their defaults. */
void gst_scint_scan_adopt(GObjectClass *klass, const GstScintSchema *schema, void *settings,
                          const char *text);

/* The object's size: as the text has it, or with no text that of the frames in `in`. */
GstStructure *gst_scint_scan_new(const char *text, const GstCaps *in);
