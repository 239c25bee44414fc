/* Local maxima or minima, with the centroid and the intensity of the spot around each. */
#pragma once

#include "core/operator.h"
#include "core/rank_math.h"

/* The window is then the largest mask. */
#define SCINT_MAX_PEAK_DISTANCE 127

typedef enum { SCINT_MAXIMA, SCINT_MINIMA } ScintPolarity;
typedef enum { SCINT_MERGE_PLATEAUS, SCINT_KEEP_PLATEAUS } ScintPlateaus;

typedef struct {
  int distance;
  int border; /* -1: the distance */
  double threshold, threshold_rel, sigma, invalid;
  ScintPolarity polarity;
  ScintPlateaus plateaus;
  int max_points;
} ScintPeaksSettings;

extern const ScintOperator scint_peaks_operator;
