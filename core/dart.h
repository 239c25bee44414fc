/* The mask and the smoothing of DART. */
#pragma once

#include "core/operator.h"
#include "core/stencil_math.h"

/* The mask's settings are a ScintStencil without images. */
typedef struct {
  double weight;
  int radius;
  ScintBorder border;
} ScintSmoothSettings;

extern const ScintOperator scint_dart_mask_operator, scint_dart_smooth_operator;
