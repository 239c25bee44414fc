/* The properties of the elements that make frames viewable. */
#pragma once

#include "core/convert.h"
#include "elements/properties.h"

extern const GEnumValue gst_scint_colormap_values[];

/* For settings that start with a ScintConvertSettings. */
#define GST_SCINT_WINDOW_PROPERTIES                                                                \
  GST_SCINT_SAMPLE_VALUE("low", ScintConvertSettings, range.low,                                   \
                         "The value shown as black; unset, the stream's 0.1 percentile"),          \
      GST_SCINT_SAMPLE_VALUE("high", ScintConvertSettings, range.high,                             \
                             "The value shown as white; unset, the stream's 99.9 percentile"),     \
      GST_SCINT_ENUM("colormap", ScintConvertSettings, colormap, "GstScintColormap",               \
                     gst_scint_colormap_values, "False colours for the luma")
