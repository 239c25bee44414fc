/* A whole turn with the axis far off the detector's middle, which widens the field. Lines near the
 * axis are met twice, and the others only from one side. */
#pragma once

#include "core/geometry.h"
#include "core/step_math.h"

typedef struct {
  double reach;    /* of the short side, signed towards the long one; 0: the scan is not lopsided */
  float steepness; /* see ScintOverlap */
  /* The filter spreads the rays past the short side, so it works on a detector that is as wide
   * there as on the long one. */
  int bins, first_bin;
} ScintLopsided;

ScintLopsided scint_lopsided_of(const ScintScan *scan, double share_of_turn);

/* Zeros unless the scan is lopsided. */
ScintOverlap scint_overlap_of(const ScintLopsided *lopsided, const ScintScan *scan,
                              const ScintView *view);

/* The view on that wider detector. */
static inline ScintView scint_widened_view(const ScintLopsided *lopsided, ScintView view) {
  view.corner = scint_detector_point(&view, -lopsided->first_bin, 0);
  return view;
}
