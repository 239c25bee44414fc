/* A mask of the pixels above a level, which is given or comes from the frame alone. */
#pragma once

#include "core/operator.h"

typedef enum {
  SCINT_LEVEL_AUTO,
  SCINT_LEVEL_SIGMA,
  SCINT_LEVEL_FIXED,
  SCINT_LEVEL_OTSU
} ScintLevelMethod;

typedef struct {
  ScintLevelMethod method;
  double sigma, value;
  gboolean invert;
} ScintThresholdSettings;

extern const ScintOperator scint_threshold_operator;
