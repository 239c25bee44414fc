/* The operators' definitions, written as plainly as they can be, in double precision. */
#pragma once

#include "tests/oracles/grid.h"

typedef struct {
  const char *op;
  const Grid *mask;
  int anchor_x, anchor_y;
  bool reflect;
  double lowest, highest; /* of the sample type */
} MorphCase;

Grid *oracle_mask(const char *shape, int width, int height);
Grid *oracle_morph(const Grid *image, const MorphCase *morph);

typedef struct {
  int layers;
  double sigma, contrast, edge;
  const char *upscale;
} SiftCase;

/* One row for each keypoint: x, y, size, angle (unused), response, octave, layer. */
Grid *oracle_sift(const Grid *image, const SiftCase *sift);

/* `axes` holds the bin on which the image's centre lands, for each view. */
Grid *oracle_project(const Grid *image, int views, const double *degrees, const double *axes,
                     int bins);

/* The value at `share` of the way through the sorted finite values that differ from `invalid`. */
double oracle_percentile(const Grid *image, double share, double invalid);
