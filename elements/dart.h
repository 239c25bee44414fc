/* The properties that DART's two elements share. */
#pragma once

#include "core/dart.h"
#include "elements/element.h"

extern const GEnumValue gst_scint_border_values[];

#define GST_SCINT_NEIGHBOURHOOD_PROPERTIES(Settings)                                               \
  GST_SCINT_INT("radius", Settings, radius, 1, 1, SCINT_MAX_SIDE,                                  \
                "How far the neighbourhood reaches"),                                              \
      GST_SCINT_ENUM("border", Settings, border, "GstScintBorder", gst_scint_border_values,        \
                     "What happens within radius of the frame's edge")
