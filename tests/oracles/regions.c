#include "tests/oracles/oracles.h"

Grid *oracle_reconstruct(const Grid *marker, const Grid *limit, bool erode, int connectivity) {
  const double sign = erode ? -1 : 1;
  Grid *out = grid_new(limit->width, limit->height);
  memcpy(out->values, marker->values, grid_count(out) * sizeof(double));
  /* Passes alternate in direction, only so that fewer are needed. */
  for (int pass = 0, changed = true; changed; pass++) {
    changed = false;
    for (size_t k = 0; k < grid_count(out); k++) {
      const size_t i = pass % 2 ? k : grid_count(out) - 1 - k;
      for (int n = 0; n < 9; n++) {
        const int x = (int)(i % out->width) + n % 3 - 1, y = (int)(i / out->width) + n / 3 - 1;
        if (!grid_holds(out, x, y) || (connectivity == 4 && n % 2 == 0) || isnan(AT(limit, x, y)))
          continue;
        const double offer = fmin(sign * AT(out, x, y), sign * limit->values[i]);
        if (offer > sign * out->values[i]) {
          out->values[i] = sign * offer;
          changed = true;
        }
      }
    }
  }
  return out;
}

static Grid *from_the_border(const Grid *image, bool fill, int connectivity) {
  g_autoptr(Grid) marker = grid_new(image->width, image->height);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++) {
      const bool outermost = !grid_holds(image, x - 1, y - 1) || !grid_holds(image, x + 1, y + 1);
      AT(marker, x, y) = outermost || isnan(AT(image, x, y)) ? AT(image, x, y)
                         : fill                              ? INFINITY
                                                             : -INFINITY;
    }
  Grid *out = oracle_reconstruct(marker, image, fill, connectivity);
  for (size_t i = 0; i < grid_count(out) && !fill; i++)
    out->values[i] = image->values[i] - (out->values[i] == -INFINITY ? 0 : out->values[i]);
  return out;
}

static Grid *summits(const Grid *image, double sign, double h, int connectivity) {
  g_autoptr(Grid) marker = grid_new(image->width, image->height);
  double least = INFINITY, most = -INFINITY;
  for (size_t i = 0; i < grid_count(image); i++) {
    marker->values[i] = image->values[i] - sign * h;
    least = fmin(least, image->values[i]);
    most = fmax(most, image->values[i]);
  }
  Grid *out = oracle_reconstruct(marker, image, sign < 0, connectivity);
  for (size_t i = 0; i < grid_count(out); i++)
    out->values[i] = h <= most - least && sign * (image->values[i] - out->values[i]) >= h ? 255 : 0;
  return out;
}

Grid *oracle_geodesic(const Grid *image, const char *op, double h, int connectivity) {
  return op[0] == 'h' ? summits(image, g_str_equal(op, "h-maxima") ? 1 : -1, h, connectivity)
                      : from_the_border(image, g_str_equal(op, "fill-holes"), connectivity);
}

static double dart_at(const Grid *image, const DartCase *dart, int x, int y) {
  const int r = dart->radius;
  if (dart->zero_border && !(grid_holds(image, x - r, y - r) && grid_holds(image, x + r, y + r)))
    return 0;
  double neighbours = 0, differing = 0, sum = 0;
  for (int v = y - r; v <= y + r; v++)
    for (int u = x - r; u <= x + r; u++)
      if (grid_holds(image, u, v) && (u != x || v != y) &&
          (dart->connectivity == 8 || u == x || v == y)) {
        neighbours++;
        differing += AT(image, u, v) != AT(image, x, y);
        sum += AT(image, u, v);
      }
  if (dart->threshold)
    return differing >= dart->threshold ? 255 : 0;
  return neighbours ? (1 - dart->weight) * AT(image, x, y) + dart->weight * sum / neighbours
                    : AT(image, x, y);
}

Grid *oracle_dart(const Grid *image, const DartCase *dart) {
  Grid *out = grid_new(image->width, image->height);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      AT(out, x, y) = dart_at(image, dart, x, y);
  return out;
}
