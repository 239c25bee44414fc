#include "core/slice_plan.h"

/* Small slices can afford more sectors, and so move on in finer steps. */
constexpr int FEWEST_SECTORS = 10;
constexpr int MOST_SECTORS = 30;
constexpr size_t SECTOR_BUDGET = (size_t)256 << 20;

static bool plan_planes(ScintSlicePlan *plan, const ScintSliceSettings *settings, GError **error) {
  static const int axes[3][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}}; /* columns, lines, across */
  const ScintScan *scan = &plan->orbit.scan;
  ScintFormat *out = &plan->base.out;
  plan->n_planes = settings->planes == SCINT_PLANES_XYZ ? 3 : 1;
  out->width = out->height = 0;
  for (int i = 0; i < plan->n_planes; i++) {
    const int across = axes[i][2];
    const double place = settings->place[across];
    ScintSlicePlane *plane = &plan->planes[i];
    *plane = (ScintSlicePlane){scint_middle_cut(scan, axes[i][0], axes[i][1]), out->width,
                               scan->size[axes[i][0]], scan->size[axes[i][1]]};
    if (scint_is_set(place) && (place < 0 || place > scan->size[across] - 1))
      return SCINT_FAIL(error, SETTINGS,
                        "%c is %g, which is outside the volume. Keep it between 0 and %d.",
                        "xyz"[across], place, scan->size[across] - 1);
    if (scint_is_set(place))
      plane->cut.middle.at[across] = place;
    out->width += plane->width;
    out->height = MAX(out->height, plane->height);
  }
  return out->width <= SCINT_MAX_SIDE ||
         SCINT_FAIL(
             error, SETTINGS,
             "Side by side, the planes are %d wide. Lower slice-width, to keep that within %d.",
             out->width, SCINT_MAX_SIDE);
}

/* One more on each side allows for the angles between the orbit's own. */
static ScintSpan rows_reached(const ScintSlicePlan *plan) {
  const ScintScan *scan = &plan->orbit.scan;
  float low = INFINITY, high = -INFINITY;
  for (int i = 0; i < scan->n_views * plan->n_planes; i++) {
    const ScintSlicePlane *plane = &plan->planes[i / scan->n_views];
    const ScintBackView view = scint_back_view(scan, &scan->views[i % scan->n_views], &plane->cut);
    for (int corner = 0; corner < 4; corner++) {
      const float x = scint_from_middle(corner & 1 ? plane->width : -1, plane->width),
                  y = scint_from_middle(corner & 2 ? plane->height : -1, plane->height),
                  scale = scint_magnification(&view, x, y),
                  row = scint_form_at(view.row, x, y) * scale;
      low = fminf(low, scale > 0 ? row : 0);
      high = fmaxf(high, scale > 0 ? row : INFINITY);
    }
  }
  const float last = (float)scan->rows - 1, margin = scan->divergent ? 1 : 0;
  return (ScintSpan){(int)CLAMP(floorf(low - margin), 0, last),
                     (int)CLAMP(ceilf(high + margin), 0, last)};
}

static bool plan_turn(ScintSlicePlan *plan, GError **error) {
  const ScintOrbit *orbit = &plan->orbit;
  const double arc = scint_is_set(orbit->arc) ? fabs(orbit->arc) : NAN,
               whole = 360 - (orbit->views ? 180.0 / orbit->views : 1e-3);
  plan->needed = plan->period = orbit->scan.divergent || arc > whole ? 360 : 180;
  if (!orbit->scan.divergent || !(arc <= whole))
    return true;
  if (!scint_check_short_scan(&orbit->scan, arc, &plan->half_fan, error))
    return false;
  plan->needed = 180 + 2 * plan->half_fan * 180 / G_PI;
  return true;
}

bool scint_slice_plan(ScintPlan *base, const void *data, GError **error) {
  ScintSlicePlan *plan = (ScintSlicePlan *)base;
  const ScintSliceSettings *settings = data;
  const int *given = settings->size, width = given[0] ? given[0] : base->in.width;
  const int size[3] = {width, given[1] ? given[1] : width, given[2] ? given[2] : base->in.height};
  if (!scint_orbit_init(&plan->orbit, &settings->geometry, settings->degrees_per_second,
                        base->in.width, base->in.height, size, error) ||
      !plan_planes(plan, settings, error) || !plan_turn(plan, error))
    return false;
  plan->lopsided = scint_lopsided_of(&plan->orbit.scan, plan->needed == 360 ? 1 : 0);
  plan->rows = rows_reached(plan);
  plan->filter = settings->filter;
  plan->interval = settings->interval;
  plan->sectors =
      (int)CLAMP(SECTOR_BUDGET / MAX(sizeof(float) * base->out.width * base->out.height, 1),
                 FEWEST_SECTORS, MOST_SECTORS);
  base->sequential = base->reads_once = true;
  return true;
}

void scint_slice_plan_clear(ScintPlan *base) {
  scint_scan_clear(&((ScintSlicePlan *)base)->orbit.scan);
}

static bool views_agree(const ScintView *a, const ScintView *b) {
  return scint_length(scint_plus(a->source, -1, b->source)) +
             scint_length(scint_plus(a->corner, -1, b->corner)) +
             scint_length(scint_plus(a->across, -1, b->across)) +
             scint_length(scint_plus(a->down, -1, b->down)) ==
         0;
}

bool scint_slice_plans_agree(const ScintSlicePlan *a, const ScintSlicePlan *b) {
  const ScintOrbit *p = &a->orbit, *q = &b->orbit;
  bool agree = scint_format_equal(&a->base.out, &b->base.out) && a->n_planes == b->n_planes &&
               a->filter.window == b->filter.window && a->filter.cutoff == b->filter.cutoff &&
               p->views == q->views && p->start == q->start && p->arc == q->arc &&
               p->degrees_per_second == q->degrees_per_second &&
               p->scan.n_views == q->scan.n_views && p->scan.divergent == q->scan.divergent &&
               p->scan.spacing[0] == q->scan.spacing[0] &&
               memcmp(p->scan.size, q->scan.size, sizeof p->scan.size) == 0;
  for (int v = 0; agree && v < p->scan.n_views; v++)
    agree = views_agree(&p->scan.views[v], &q->scan.views[v]);
  return agree;
}
