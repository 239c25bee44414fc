/* One row of each projection, gathered into a sinogram. */
#pragma once

#include "core/operator.h"
#include "core/setup.h"

typedef struct {
  ScintGeometrySettings geometry;
  double degrees_per_second; /* may be SCINT_UNSET */
  int row;                   /* -1: the middle one */
} ScintSinogramSettings;

extern const ScintOperator scint_sinogram_operator;

/* With its angles and corrections in the order of the sinogram's rows. */
const ScintSetup *scint_sinogram_setup(const ScintPlan *plan);
