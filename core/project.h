/* Each frame to a sinogram, one row for each view. */
#pragma once

#include "core/geometry.h"
#include "core/operator.h"

typedef enum { SCINT_BY_JOSEPH, SCINT_BY_FOURIER } ScintProjectMethod;

typedef struct {
  ScintGeometrySettings geometry;
  ScintProjectMethod method;
  gboolean normalize;
} ScintProjectSettings;

extern const ScintOperator scint_project_operator;
