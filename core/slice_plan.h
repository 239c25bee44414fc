/* What scintslice decides before any projection arrives. */
#pragma once

#include "core/fbp.h"
#include "core/orbit.h"
#include "core/slice.h"

typedef struct {
  ScintCut cut;
  int left, width, height; /* in the output */
} ScintSlicePlane;

typedef struct {
  ScintPlan base;
  ScintOrbit orbit;
  ScintFilterSettings filter;
  int n_planes;
  ScintSlicePlane planes[3];
  ScintSpan rows; /* of the detector, which those can land on */
  double period;  /* the degrees that a slice sums */
  double needed;  /* and those that it cannot do without */
  float half_fan; /* only for a short scan */
  ScintLopsided lopsided;
  int sectors, interval;
} ScintSlicePlan;

bool scint_slice_plan(ScintPlan *base, const void *settings, GError **error);
void scint_slice_plan_clear(ScintPlan *base);

/* Whether what one has summed is of use to the other, in any plane that both have. */
bool scint_slice_plans_agree(const ScintSlicePlan *a, const ScintSlicePlan *b);
