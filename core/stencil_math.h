/* DART's mask and smoothing. Any radius costs two passes, each along one axis. */
#pragma once

#include "core/image.h"

typedef enum { SCINT_DART_MASK, SCINT_DART_SMOOTH } ScintStencilKind;
typedef enum { SCINT_BORDER_INSIDE, SCINT_BORDER_ZERO } ScintBorder;

typedef struct ScintStencil {
  ScintStencilKind kind;
  ScintBorder border;
  int radius, connectivity, threshold;
  float weight;
  ScintImage from, to;
  ScintImage along_rows; /* floats, for a radius above 1 */
} ScintStencil;

/* The part of a neighbourhood's extent that is inside the image. */
SCINT_INLINE ScintSpan scint_span(int centre, int radius, int size) {
  const ScintSpan span = {scint_max(centre - radius, 0), scint_min(centre + radius, size - 1)};
  return span;
}

SCINT_INLINE int scint_neighbours(const ScintStencil *op, ScintSpan columns, ScintSpan rows) {
  const int width = columns.last - columns.first + 1, height = rows.last - rows.first + 1;
  return op->connectivity == 4 ? width + height - 2 : width * height - 1;
}

SCINT_INLINE bool scint_is_blanked(const ScintStencil *op, ScintSpan columns, ScintSpan rows) {
  return op->border == SCINT_BORDER_ZERO &&
         scint_min(columns.last - columns.first, rows.last - rows.first) < 2 * op->radius;
}

SCINT_INLINE float scint_smoothed(const ScintStencil *op, float centre, float sum, float share) {
  return (1 - op->weight) * centre + share * sum;
}

/* What a pixel's 3 x 3 neighbourhood holds where it leaves the image. */
SCINT_INLINE float scint_stencil_outside(ScintStencilKind kind) {
  return kind == SCINT_DART_MASK ? NAN : 0;
}

/* For a radius of 1: how many neighbours equal the centre, or their sum. */
SCINT_INLINE float scint_stencil_gather(const ScintStencil *op, ScintStencilKind kind,
                                        const float *above, const float *level,
                                        const float *below) {
  if (kind == SCINT_DART_SMOOTH)
    return (above[0] + above[2] + above[1]) + (level[0] + level[2]) +
           (below[0] + below[2] + below[1]);
  const float c = level[1];
  const float edges = (float)(above[1] == c) + (float)(level[0] == c) + (float)(level[2] == c) +
                      (float)(below[1] == c);
  const float corners = (float)(above[0] == c) + (float)(above[2] == c) + (float)(below[0] == c) +
                        (float)(below[2] == c);
  return op->connectivity == 4 ? edges : edges + corners;
}

/* The same for a pixel whose neighbours are all inside the image. */
SCINT_INLINE float scint_stencil_inner(const ScintStencil *op, ScintStencilKind kind, float centre,
                                       float gathered) {
  if (kind == SCINT_DART_SMOOTH)
    return scint_smoothed(op, centre, gathered, op->weight / 8);
  return gathered <= (float)(op->connectivity - op->threshold) ? 255 : 0;
}

/* The output, from how many neighbours equal the centre or from their sum. */
SCINT_INLINE float scint_stencil_finish(const ScintStencil *op, ScintStencilKind kind, int x, int y,
                                        float centre, int equal, float sum) {
  const ScintSpan columns = scint_span(x, op->radius, op->from.width),
                  rows = scint_span(y, op->radius, op->from.height);
  const int neighbours = scint_neighbours(op, columns, rows);
  if (scint_is_blanked(op, columns, rows))
    return 0;
  if (kind == SCINT_DART_MASK)
    return neighbours - equal >= op->threshold ? 255 : 0;
  return neighbours ? scint_smoothed(op, centre, sum, op->weight / (float)neighbours) : centre;
}

/* The first pass. For the mask: how far the pixel's value runs on to the right, itself included and
 * up to a neighbourhood's width. For smoothing: the sum of its neighbours in the row. */
SCINT_INLINE float scint_stencil_along_row(const ScintStencil *op, ScintSample sample, int x,
                                           int y) {
  const uint8_t *row = scint_image_row(&op->from, y);
  if (op->kind == SCINT_DART_MASK) {
    const int most = scint_min(2 * op->radius + 1, op->from.width - x);
    int run = 1;
    while (run < most &&
           scint_load_sample(row, sample, x + run) == scint_load_sample(row, sample, x))
      run++;
    return (float)run;
  }
  const ScintSpan columns = scint_span(x, op->radius, op->from.width);
  float sum = 0;
  for (int u = columns.first; u <= columns.last; u++)
    sum += u == x ? 0 : scint_load_sample(row, sample, u);
  return sum;
}

/* Counts run by run, and stops once the answer is known. */
SCINT_INLINE int scint_count_differing(const ScintStencil *op, ScintSample sample, int x, int y,
                                       float centre) {
  const ScintSpan rows = scint_span(y, op->radius, op->from.height);
  int differing = centre == centre ? 0 : -1; /* NaN will be counted against itself */
  for (int v = rows.first; v <= rows.last && differing < op->threshold; v++) {
    const ScintSpan columns =
        scint_span(x, op->connectivity == 8 || v == y ? op->radius : 0, op->from.width);
    const float *runs = (const float *)scint_image_row(&op->along_rows, v);
    for (int u = columns.first, run = 0; u <= columns.last; u += run) {
      run = scint_min((int)runs[u], columns.last + 1 - u);
      differing += scint_load_sample(scint_image_row(&op->from, v), sample, u) == centre ? 0 : run;
    }
  }
  return differing;
}

/* The second pass. */
SCINT_INLINE float scint_stencil_down_column(const ScintStencil *op, ScintSample sample, int x,
                                             int y) {
  const float centre = scint_load_sample(scint_image_row(&op->from, y), sample, x);
  const ScintSpan rows = scint_span(y, op->radius, op->from.height);
  if (op->kind == SCINT_DART_MASK) {
    const int neighbours = scint_neighbours(op, scint_span(x, op->radius, op->from.width), rows);
    return scint_stencil_finish(op, op->kind, x, y, centre,
                                neighbours - scint_count_differing(op, sample, x, y, centre), 0);
  }
  float sum = 0;
  for (int v = rows.first; v <= rows.last; v++)
    sum += ((const float *)scint_image_row(&op->along_rows, v))[x] +
           (v == y ? 0 : scint_load_sample(scint_image_row(&op->from, v), sample, x));
  return scint_stencil_finish(op, op->kind, x, y, centre, 0, sum);
}
