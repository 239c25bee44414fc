/* Joseph's projector: each frame to a sinogram, one row for each view. */
#pragma once

#include "core/geometry.h"
#include "core/operator.h"

typedef struct {
  ScintGeometrySettings geometry;
  gboolean normalize;
} ScintProjectSettings;

extern const ScintOperator scint_project_operator;
