/* Every few frames are a volume, which gives one frame for each view. */
#pragma once

#include "core/geometry.h"
#include "core/operator.h"

typedef enum { SCINT_JOSEPH_WEIGHTS, SCINT_SQUARED_WEIGHTS } ScintWeights;

typedef struct {
  ScintGeometrySettings geometry;
  int slices;
  ScintWeights weights;
  gboolean loop;
} ScintProject3dSettings;

extern const ScintOperator scint_project3d_operator;
