/* The rays of a frame's scan, as Joseph's projector steps along them: each takes one sample from
 * every line of the frame, where a line is a row or, if `transposed`, a column. */
#pragma once

#include "core/geometry.h"

G_BEGIN_DECLS

typedef struct {
  double first, step; /* at bin 0, and from one bin to the next */
} ScintRamp;

/* Neighbouring bins of one view that step the same way. They keep their order on every line. */
typedef struct {
  ScintRamp origin, slope, divisor;
  int view, first_bin, end_bin;
  bool transposed;
} ScintSheet;

typedef struct ScintProjection {
  int width, height;
  int n_views, n_bins;
  float scale; /* of a sample on a ray that runs straight across the lines */
  int n_passes;
  GArray *sheets[SCINT_MAX_SUPERSAMPLING]; /* each pass adds one ray to every bin */
} ScintProjection;

ScintProjection scint_projection_make(const ScintScan *scan, double gain);
void scint_projection_clear(ScintProjection *projection);

typedef struct {
  double origin; /* the position on line 0 */
  double slope;  /* from one line to the next; at most 1 in size */
} ScintTrack;

SCINT_INLINE ScintTrack scint_track(const ScintSheet *sheet, int bin) {
  const double scale = 1 / fma((double)bin, sheet->divisor.step, sheet->divisor.first);
  const ScintTrack track = {fma((double)bin, sheet->origin.step, sheet->origin.first) * scale,
                            fma((double)bin, sheet->slope.step, sheet->slope.first) * scale};
  return track;
}

SCINT_INLINE float scint_track_weight(float scale, float slope) {
  return scale * sqrtf(1 + slope * slope);
}

SCINT_INLINE int scint_line_count(const ScintProjection *projection, bool transposed) {
  return transposed ? projection->width : projection->height;
}

SCINT_INLINE int scint_line_length(const ScintProjection *projection, bool transposed) {
  return transposed ? projection->height : projection->width;
}

G_END_DECLS
