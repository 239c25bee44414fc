/* The tests' own image: doubles, with no padding. Nothing here is shared with the product. */
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
  int width, height;
  double values[];
} Grid;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, g_free)

#define AT(grid, x, y) ((grid)->values[(size_t)(y) * (grid)->width + (x)])

static inline size_t grid_count(const Grid *grid) {
  return (size_t)grid->width * grid->height;
}

static inline Grid *grid_new(int width, int height) {
  Grid *grid = g_malloc0(sizeof(Grid) + sizeof(double) * width * height);
  grid->width = width;
  grid->height = height;
  return grid;
}

static inline Grid *grid_copy(const Grid *grid) {
  return g_memdup2(grid, sizeof(Grid) + sizeof(double) * grid_count(grid));
}

static inline bool grid_holds(const Grid *grid, int x, int y) {
  return x >= 0 && y >= 0 && x < grid->width && y < grid->height;
}
