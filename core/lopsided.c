#include "core/lopsided.h"

/* The long side over the short one. Less is an axis that was meant to be in the middle. */
constexpr double LEAST_RATIO = 1.1;

/* Past this the sample surely overhangs the short side, so a turn that lost some views still
 * counts. */
constexpr double SURE_RATIO = 2;
constexpr double LEAST_SHARE = 0.9;

/* How far beside the axis a ray passes is aside / ahead: a distance in a parallel beam, and else a
 * tangent. The ray that comes back along the same line has its negative. Both are linear in the
 * bin. */
typedef struct {
  double aside, ahead;
} Passage;

static Passage passage_of(const ScintScan *scan, const ScintView *view, double bin) {
  const ScintVector point = scint_detector_point(view, bin, (scan->rows - 1) / 2.0),
                    ray = scint_in_world(scan, scint_ray_direction(view, scan->divergent, point)),
                    to_axis = scint_in_world(
                        scan, scint_plus(scan->axis, -1, scan->divergent ? view->source : point));
  return (Passage){ray.at[0] * to_axis.at[1] - ray.at[1] * to_axis.at[0],
                   scan->divergent ? ray.at[0] * to_axis.at[0] + ray.at[1] * to_axis.at[1]
                                   : hypot(ray.at[0], ray.at[1])};
}

static double offset_of(const ScintScan *scan, const ScintView *view, double bin) {
  const Passage passage = passage_of(scan, view, bin);
  return passage.aside / passage.ahead;
}

static double bin_at(const ScintScan *scan, const ScintView *view, double offset) {
  const Passage a = passage_of(scan, view, 0), b = passage_of(scan, view, 1);
  return (offset * a.ahead - a.aside) / (b.aside - a.aside - offset * (b.ahead - a.ahead));
}

ScintLopsided scint_lopsided_of(const ScintScan *scan, double share_of_turn) {
  double left = INFINITY, right = INFINITY; /* as far as every view reaches */
  for (const ScintView *view = scan->views; view < scan->views + scan->n_views; view++) {
    const double a = offset_of(scan, view, -0.5), b = offset_of(scan, view, scan->bins - 0.5);
    left = fmin(left, -fmin(a, b));
    right = fmin(right, fmax(a, b));
  }
  const double near = fmin(left, right), far = fmax(left, right), sense = right > left ? 1 : -1;
  if (!(share_of_turn >= (far > SURE_RATIO * near ? LEAST_SHARE : 1) && near > 0 &&
        far > LEAST_RATIO * near))
    return (ScintLopsided){.bins = scan->bins};
  double first = 0, last = scan->bins - 1;
  for (const ScintView *view = scan->views; view < scan->views + scan->n_views; view++) {
    const double mirrored = bin_at(scan, view, -sense * far);
    first = fmin(first, fmax(floor(mirrored), -scan->bins));
    last = fmax(last, fmin(ceil(mirrored), 2 * scan->bins - 1));
  }
  return (ScintLopsided){sense * near, (float)fmax(near / (far - near), 0.5),
                         (int)(last + 1 - first), (int)-first};
}

ScintOverlap scint_overlap_of(const ScintLopsided *lopsided, const ScintScan *scan,
                              const ScintView *view) {
  if (lopsided->reach == 0)
    return (ScintOverlap){};
  const Passage a = passage_of(scan, view, 0), b = passage_of(scan, view, 1);
  const double unit = lopsided->reach * a.ahead;
  return (ScintOverlap){(float)(a.aside / unit), (float)((b.aside - a.aside) / unit),
                        (float)(b.ahead / a.ahead - 1), lopsided->steepness};
}
