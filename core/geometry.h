/* The scan: where the rays of each view cross the frame. */
#pragma once

#include "core/file.h"
#include "core/image.h"

G_BEGIN_DECLS

typedef struct {
  int views; /* 0: as many as there are angles, or 180 */
  double start_angle, arc;
  char *angles;
  ScintFile *angles_location;
  int bins;    /* 0: enough for the whole frame */
  double axis; /* SCINT_UNSET: the middle of the detector */
  char *axis_corrections;
  ScintFile *axis_corrections_location;
} ScintGeometrySettings;

/* A view of a parallel beam, in pixel indices. Its rays take one sample from each line of the
 * frame, where a line is a row or, if `transposed`, a column. */
typedef struct {
  bool transposed;
  double origin;   /* where the ray of bin 0 crosses line 0 */
  double per_bin;  /* from one ray to the next; at least 1 in size */
  double per_line; /* from one line to the next; at most 1 in size */
  float weight;    /* the length of ray that a sample stands for */
} ScintView;

typedef struct ScintProjection {
  int width, height;
  int n_views, n_bins;
  ScintView *views; /* free with g_free() */
} ScintProjection;

bool scint_projection_init(ScintProjection *projection, const ScintGeometrySettings *settings,
                           int width, int height, GError **error);

SCINT_INLINE double scint_ray_position(const ScintView *view, int bin, int line) {
  return view->origin + bin * view->per_bin + line * view->per_line;
}

SCINT_INLINE int scint_line_count(const ScintProjection *projection, bool transposed) {
  return transposed ? projection->width : projection->height;
}

SCINT_INLINE int scint_line_length(const ScintProjection *projection, bool transposed) {
  return transposed ? projection->height : projection->width;
}

G_END_DECLS
