/* The weights of filtered back projection: of frequencies, of views and of rays. */
#pragma once

#include "core/back_math.h"
#include "core/geometry.h"

typedef enum {
  SCINT_RAM_LAK,
  SCINT_SHEPP_LOGAN,
  SCINT_COSINE,
  SCINT_HAMMING,
  SCINT_HANN
} ScintFilter;

/* The length to which rows are padded. */
int scint_filter_length(int bins);

/* length / 2 + 1 factors, which also undo the gain of the two transforms. */
float *scint_filter_response(int length, ScintFilter filter, double cutoff);

/* With the gains of the plain back projector. */
ScintBackView *scint_back_views(const ScintScan *scan);

/* Turns those gains into FBP's. A fan also gets a weight for each ray, in unpadded rows. */
bool scint_fbp_weigh(const ScintScan *scan, ScintBackView *views, float **ray_weights,
                     GError **error);
