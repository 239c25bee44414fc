/* The operators' definitions, written as plainly as they can be, in double precision. */
#pragma once

#include "tests/oracles/grid.h"

typedef struct {
  const char *op;
  const Grid *mask;
  int anchor_x, anchor_y;
  bool reflect;
  double lowest, highest; /* of the sample type */
  int repeats;            /* iterations after the first */
} MorphCase;

Grid *oracle_mask(const char *shape, int width, int height);
Grid *oracle_line(int length, double degrees); /* square, with the origin in its middle */
Grid *oracle_morph(const Grid *image, const MorphCase *morph);

typedef struct {
  int layers;
  double sigma, contrast, edge;
  const char *upscale;
} SiftCase;

/* One row for each keypoint: x, y, size, angle (-1), response, octave, layer. */
Grid *oracle_sift(const Grid *image, const SiftCase *sift);

/* Views are rows of `vectors`, in the world. A volume's slices lie one below another. */
typedef struct {
  const Grid *vectors;
  bool divergent;
  int bins, rows, slices, supersampling; /* no slices: a frame */
  double voxel[3], centre[3];
  bool squared_weights;
} ScanCase;

/* A sinogram; or for a volume, its projections one below another. */
Grid *oracle_project(const Grid *object, const ScanCase *scan);

/* The value at `share` of the way through the sorted finite values that differ from `invalid`. */
double oracle_percentile(const Grid *image, double share, double invalid);

Grid *oracle_reconstruct(const Grid *marker, const Grid *limit, bool erode, int connectivity);
Grid *oracle_geodesic(const Grid *image, const char *op, double h, int connectivity);

typedef struct {
  int radius, connectivity;
  int threshold; /* 0 for smoothing */
  double weight;
  bool zero_border;
} DartCase;

Grid *oracle_dart(const Grid *image, const DartCase *dart);

/* One row for each blob: left, top, width, height, area, cx, cy. */
Grid *oracle_blobs(const Grid *mask, int connectivity);

typedef struct {
  int distance, border;
  double threshold, sigma, invalid; /* NaN: none */
  bool minima, merge, is_integer;
} PeaksCase;

/* One row for each peak: x, y, value, cx, cy, intensity. */
Grid *oracle_peaks(const Grid *image, const PeaksCase *peaks);

double oracle_sigma_level(const Grid *image, double sigma, bool is_integer);
double oracle_otsu_level(const Grid *image, bool is_integer);

/* For a frame's scan. Samples are weighed by the magnification to this power. */
Grid *oracle_back_project(const Grid *sinogram, const ScanCase *scan, int width, int height,
                          int power);

/* For even parallel views, with no window. */
Grid *oracle_fbp(const Grid *sinogram, const ScanCase *scan, int width, int height);
