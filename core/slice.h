/* Projections to live slices, by filtered back projection of each as it arrives. */
#pragma once

#include "core/filter.h"
#include "core/geometry.h"
#include "core/operator.h"

typedef enum { SCINT_PLANE_Z, SCINT_PLANES_XYZ } ScintPlaneChoice;

typedef struct {
  ScintGeometrySettings geometry;
  double degrees_per_second; /* may be SCINT_UNSET */
  ScintPlaneChoice planes;
  double place[3]; /* of the planes across x, y and z; SCINT_UNSET: the middle */
  int size[3];     /* 0: the bins; the width; the rows */
  ScintFilterSettings filter;
  int interval;
} ScintSliceSettings;

extern const ScintOperator scint_slice_operator;
