/* Extrema of the difference-of-Gaussians scale space, refined to keypoints. */
#pragma once

#include "core/range.h"
#include "core/scale_space.h"

typedef struct {
  int layers;
  double sigma, contrast, edge;
  ScintUpscale upscale;
  int octaves; /* 0: all that fit */
  int max_points;
  gboolean orientations, descriptors;
  ScintRangeSettings range;
  double invalid;
} ScintExtremaSettings;

extern const ScintOperator scint_extrema_operator;
