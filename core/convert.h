/* Any format to any other. */
#pragma once

#include "core/colormap.h"
#include "core/range.h"

typedef struct {
  ScintRangeSettings range;
  ScintColormap colormap;
} ScintConvertSettings;

typedef struct {
  ScintPlan base;
  ScintColormap colormap;
  bool via_grey;           /* only the luma is used */
  bool windowed;           /* low..high is mapped to the output's range */
  ScintSample grey_sample; /* of the grey image that becomes the output */
  ScintRangeRule rule;
} ScintConvertPlan;

extern const ScintOperator scint_convert_operator;
