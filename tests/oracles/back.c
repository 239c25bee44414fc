#include "tests/oracles/oracles.h"

Grid *oracle_back_project(const Grid *sinogram, const ScanCase *scan, int width, int height,
                          int power) {
  Grid *slice = grid_new(width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int v = 0; v < sinogram->height; v++) {
        const double *s = &AT(scan->vectors, 0, v), *d = s + 2, *u = s + 4, side = scan->voxel[0];
        const double p[] = {scan->centre[0] + (x - (width - 1) / 2.0) * side,
                            scan->centre[1] - (y - (height - 1) / 2.0) * side};
        const double ray[] = {scan->divergent ? p[0] - s[0] : s[0],
                              scan->divergent ? p[1] - s[1] : s[1]};
        const double facing = u[0] * ray[1] - u[1] * ray[0];
        const double bin = ((p[0] - d[0]) * ray[1] - (p[1] - d[1]) * ray[0]) / facing +
                           (sinogram->width - 1) / 2.0;
        const double weight =
            scan->divergent ? pow((u[0] * (d[1] - s[1]) - u[1] * (d[0] - s[0])) / facing, power)
                            : 1;
        const double spacing =
            scan->divergent ? hypot(u[0], u[1]) : fabs(facing) / hypot(s[0], s[1]);
        for (int b = (int)floor(bin); b <= (int)floor(bin) + 1; b++)
          AT(slice, x, y) +=
              grid_holds(sinogram, b, v)
                  ? side * side / spacing * weight * (1 - fabs(bin - b)) * AT(sinogram, b, v)
                  : 0;
      }
  return slice;
}

Grid *oracle_fbp(const Grid *sinogram, const ScanCase *scan, int width, int height) {
  g_autoptr(Grid) filtered = grid_new(sinogram->width, sinogram->height);
  const double share = G_PI / sinogram->height / (scan->voxel[0] * scan->voxel[0]);
  for (int v = 0; v < sinogram->height; v++)
    for (int b = 0; b < sinogram->width; b++)
      for (int k = 0; k < sinogram->width; k++)
        AT(filtered, b, v) += share * AT(sinogram, k, v) *
                              (k == b        ? 0.25
                               : (k - b) % 2 ? -1 / pow(G_PI * (k - b), 2)
                                             : 0);
  return oracle_back_project(filtered, scan, width, height, 0);
}
