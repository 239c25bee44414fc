/* A frame in colour, with its results drawn on it. */
#pragma once

#include "core/convert.h"

typedef struct {
  ScintConvertSettings convert;
  guint colours[SCINT_LIST_KINDS]; /* 0xAARRGGBB; the alpha is ignored */
  double line_width;
} ScintOverlaySettings;

extern const ScintOperator scint_overlay_operator;
