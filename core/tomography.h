/* Each sinogram to a slice. */
#pragma once

#include "core/fbp.h"
#include "core/operator.h"

typedef enum { SCINT_FBP, SCINT_SIRT, SCINT_DART } ScintReconstructMethod;

typedef struct {
  ScintGeometrySettings geometry;
  ScintReconstructMethod method;
  int slice_width, slice_height; /* 0: the bins; the width */
  ScintFilter filter;
  double cutoff;
  int iterations; /* 0: the usual number */
  double relaxation, min, max;
  char *levels;
  int seed;
} ScintReconstructSettings;

extern const ScintOperator scint_reconstruct_operator;
