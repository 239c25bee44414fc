#include "tests/oracles/oracles.h"

typedef struct {
  const Grid *object;
  const ScanCase *scan;
  int size[3];
} Body;

static double weight_sum(const Body *body, int main_axis, int plane, const double q[3]) {
  double sum = 0;
  for (int corner = 0; corner < 8; corner++) {
    double weight = !(corner >> main_axis & 1), at[3];
    for (int i = 0; i < 3; i++) {
      at[i] = i == main_axis ? plane : floor(q[i]) + (corner >> i & 1);
      weight *= at[i] < 0 || at[i] >= body->size[i] ? 0
                : i == main_axis                    ? 1
                                                    : 1 - fabs(q[i] - at[i]);
    }
    if (weight > 0)
      sum += weight * (body->scan->squared_weights
                           ? weight
                           : AT(body->object, (int)at[0], (int)(at[2] * body->size[1] + at[1])));
  }
  return sum;
}

static int largest_of(const double v[3], const double scale[3]) {
  const double x = fabs(v[0] / scale[0]), y = fabs(v[1] / scale[1]), z = fabs(v[2] / scale[2]);
  return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

static double ray_sum(const Body *body, int view, double bin, double row) {
  const ScanCase *scan = body->scan;
  const int n = scan->slices ? 3 : 2;
  const double *s = &AT(scan->vectors, 0, view), *d = s + n, *u = d + n, *v = u + n;
  double point[3] = {}, ray[3] = {}, central[3] = {}, sides[3] = {1, 1, 1}, length = 0, sum = 0;
  for (int i = 0; i < n; i++) {
    point[i] = d[i] + (bin - (scan->bins - 1) / 2.0) * u[i] +
               (n == 3 ? (row - (scan->rows - 1) / 2.0) * v[i] : 0);
    ray[i] = scan->divergent ? point[i] - s[i] : s[i];
    central[i] = scan->divergent ? d[i] - s[i] : s[i];
    sides[i] = n == 2 && i == 1 ? -scan->voxel[i] : scan->voxel[i];
    length = hypot(length, ray[i]);
  }
  const int m = largest_of(n == 3 ? central : ray, sides);
  for (int k = 0; k < body->size[m]; k++) {
    const double along =
        (scan->centre[m] + (k - (body->size[m] - 1) / 2.0) * sides[m] - point[m]) / ray[m];
    double q[3];
    for (int i = 0; i < 3; i++)
      q[i] = (point[i] + along * ray[i] - scan->centre[i]) / sides[i] + (body->size[i] - 1) / 2.0;
    sum += weight_sum(body, m, k, q);
  }
  return sum * pow(length * fabs(sides[m] / ray[m]), 1 + scan->squared_weights);
}

Grid *oracle_project(const Grid *object, const ScanCase *scan) {
  const int slices = MAX(scan->slices, 1), rows = scan->slices ? scan->rows : 1,
            side = scan->supersampling;
  const int rays = scan->slices ? side * side : side;
  const Body body = {object, scan, {object->width, object->height / slices, slices}};
  Grid *out = grid_new(scan->bins, scan->vectors->height * rows);
  for (int y = 0; y < out->height; y++)
    for (int bin = 0; bin < scan->bins; bin++)
      for (int k = 0; k < rays; k++) {
        const div_t place = div(k, side);
        AT(out, bin, y) += ray_sum(&body, y / rows, bin + (place.rem + 0.5) / side - 0.5,
                                   y % rows + (place.quot + 0.5) / side - 0.5) /
                           rays;
      }
  return out;
}
