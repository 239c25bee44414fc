/* Each sinogram to a slice. */
#pragma once

#include "core/filter.h"
#include "core/geometry.h"
#include "core/operator.h"

typedef enum { SCINT_FBP, SCINT_SIRT, SCINT_DART } ScintReconstructMethod;

typedef struct {
  ScintGeometrySettings geometry;
  ScintReconstructMethod method;
  int slice_width, slice_height; /* 0: the bins; the width */
  ScintFilterSettings filter;
  gboolean transposed, finds_axis;
  int iterations; /* 0: the usual number */
  double relaxation, min, max;
  char *start_location;
  ScintFile *mask_location;
  char *levels;
  int seed;
} ScintReconstructSettings;

extern const ScintOperator scint_reconstruct_operator;

const ScintScan *scint_reconstruct_scan(const ScintPlan *plan);
