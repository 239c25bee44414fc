/* The scan: where the source and the detector are in each view, for frames and for volumes. */
#pragma once

#include "core/file.h"
#include "core/image.h"

G_BEGIN_DECLS

#define SCINT_MAX_SUPERSAMPLING 8

/* A divergent beam is a fan or a cone. */
typedef enum { SCINT_PARALLEL_BEAM, SCINT_DIVERGENT_BEAM } ScintBeam;

typedef struct {
  ScintBeam beam;
  int views; /* 0: as many as there are angles, or 180 */
  double start_angle, arc;
  char *angles;
  ScintFile *angles_location;
  int bins, rows;            /* 0: enough for the whole object */
  double bin_size, row_size; /* 0: a voxel at the axis, as the detector sees it */
  double pixel_size;         /* of a frame */
  char *voxel_size;          /* of a volume */
  char *center;
  double axis; /* SCINT_UNSET: on the central ray */
  char *axis_corrections;
  ScintFile *axis_corrections_location;
  char *detector_offset;
  double source_distance, detector_distance;
  ScintFile *vectors_location;
  int supersampling;
} ScintGeometrySettings;

typedef struct {
  double at[3];
} ScintVector;

/* In the object's indices: column, row and slice. */
typedef struct {
  ScintVector source;       /* for a parallel beam, the rays' direction */
  ScintVector corner;       /* the centre of bin 0 in row 0 */
  ScintVector across, down; /* to the next bin, and the next row */
  double degrees;
} ScintView;

typedef struct {
  bool divergent;
  int size[3];
  double spacing[3]; /* the sides of a voxel */
  int n_views, bins, rows, supersampling;
  ScintView *views;
  ScintVector axis; /* the world's origin */
  bool is_frame;
} ScintScan;

static inline void scint_scan_clear(ScintScan *scan) {
  g_free(scan->views);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScintScan, scint_scan_clear)

/* The scan starts zeroed, and is cleared whatever this returns. With no slices the object is a
 * frame, whose rows run against the world's y. */
bool scint_scan_init(ScintScan *scan, const ScintGeometrySettings *settings, int width, int height,
                     int slices, GError **error);

SCINT_INLINE ScintVector scint_plus(ScintVector a, double factor, ScintVector b) {
  const ScintVector sum = {
      {a.at[0] + factor * b.at[0], a.at[1] + factor * b.at[1], a.at[2] + factor * b.at[2]}};
  return sum;
}

static inline double scint_triple_product(ScintVector a, ScintVector b, ScintVector c) {
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum +=
        a.at[i] * (b.at[(i + 1) % 3] * c.at[(i + 2) % 3] - b.at[(i + 2) % 3] * c.at[(i + 1) % 3]);
  return sum;
}

static inline double scint_length(ScintVector v) {
  return hypot(hypot(v.at[0], v.at[1]), v.at[2]);
}

/* The world's length of a step in the object's indices; negative where they run against it. */
static inline double scint_scan_step(const ScintScan *scan, int axis) {
  return axis == 1 && scan->is_frame ? -scan->spacing[axis] : scan->spacing[axis];
}

static inline ScintVector scint_in_world(const ScintScan *scan, ScintVector step) {
  for (int i = 0; i < 3; i++)
    step.at[i] *= scint_scan_step(scan, i);
  return step;
}

SCINT_INLINE ScintVector scint_detector_point(const ScintView *view, double bin, double row) {
  return scint_plus(scint_plus(view->corner, bin, view->across), row, view->down);
}

SCINT_INLINE ScintVector scint_ray_direction(const ScintView *view, bool divergent,
                                             ScintVector point) {
  return divergent ? scint_plus(point, -1, view->source) : view->source;
}

/* From a bin's centre to one of its rays, in bins. */
SCINT_INLINE double scint_ray_offset(int ray, int supersampling) {
  return (ray + 0.5) / supersampling - 0.5;
}

G_END_DECLS
