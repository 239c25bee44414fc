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

static double median(const Grid *image) {
  return (oracle_percentile(image, 0.5 - 1e-9, NAN) + oracle_percentile(image, 0.5 + 1e-9, NAN)) /
         2;
}

double oracle_sigma_level(const Grid *image, double sigma, bool is_integer) {
  const double middle = median(image);
  g_autoptr(Grid) distances = grid_new(image->width, image->height);
  for (size_t i = 0; i < grid_count(image); i++)
    distances->values[i] = fabs(image->values[i] - middle);
  return middle + sigma * 1.4826 * (median(distances) + (is_integer ? 0.5 : 0));
}

double oracle_otsu_level(const Grid *image, bool is_integer) {
  const double low = oracle_percentile(image, 0, NAN), high = oracle_percentile(image, 1, NAN);
  const double step = is_integer ? 1 : (high - low) / 4096,
               first_edge = is_integer ? low : low + step;
  const int bins = is_integer ? (int)(high - low) + 1 : 4096;
  g_autofree double *counts = g_new0(double, bins);
  double all = 0, all_sum = 0, below = 0, below_sum = 0, best = 0, level = high;
  for (size_t i = 0; i < grid_count(image) && high > low; i++)
    if (isfinite(image->values[i])) {
      const int bin = CLAMP((int)ceil((image->values[i] - first_edge) / step), 0, bins - 1);
      counts[bin]++;
      all++;
      all_sum += bin;
    }
  for (int bin = 0; bin < bins; bin++) {
    below += counts[bin];
    below_sum += counts[bin] * bin;
    const double variance =
        below * (all - below) * pow(below_sum / below - (all_sum - below_sum) / (all - below), 2);
    if (variance > best * (1 + 1e-13)) {
      best = variance;
      level = first_edge + bin * step;
    }
  }
  return level;
}
