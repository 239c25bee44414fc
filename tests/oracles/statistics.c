#include "tests/oracles/oracles.h"

static int compare(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

double oracle_percentile(const Grid *image, double share, double invalid) {
  g_autofree double *values = g_new(double, grid_count(image));
  size_t count = 0;
  for (size_t i = 0; i < grid_count(image); i++)
    if (isfinite(image->values[i]) && image->values[i] != invalid)
      values[count++] = image->values[i];
  qsort(values, count, sizeof *values, compare);
  return count ? values[(size_t)round(share * (double)(count - 1))] : 0;
}
