#include "tests/oracles/oracles.h"

static double pixel_or_zero(const Grid *image, double x, double y) {
  return grid_holds(image, (int)x, (int)y) ? AT(image, (int)x, (int)y) : 0;
}

static double ray_sum(const Grid *image, double theta, double offset) {
  const double column = offset * cos(theta) + (image->width - 1) / 2.0;
  const double row = -offset * sin(theta) + (image->height - 1) / 2.0;
  const double along_x = sin(theta), along_y = cos(theta);
  const bool by_rows = fabs(along_x) < fabs(along_y);
  const double slope = by_rows ? along_x / along_y : along_y / along_x;
  double sum = 0;
  for (int k = 0; k < (by_rows ? image->height : image->width); k++) {
    const double q = by_rows ? column + slope * (k - row) : row + slope * (k - column);
    const double i = floor(q), t = q - i;
    sum += by_rows ? (1 - t) * pixel_or_zero(image, i, k) + t * pixel_or_zero(image, i + 1, k)
                   : (1 - t) * pixel_or_zero(image, k, i) + t * pixel_or_zero(image, k, i + 1);
  }
  return sum * sqrt(1 + slope * slope);
}

Grid *oracle_project(const Grid *image, int views, const double *degrees, const double *axes,
                     int bins) {
  Grid *sinogram = grid_new(bins, views);
  for (int v = 0; v < views; v++)
    for (int b = 0; b < bins; b++)
      AT(sinogram, b, v) = ray_sum(image, degrees[v] * G_PI / 180, b - axes[v]);
  return sinogram;
}
