#include "core/fbp.h"

constexpr int MOST_HOLES = 8;
constexpr double SAME_ANGLE = 1e-6; /* radians, as are the next two */
constexpr double ENCODER_JITTER = 1e-4;
constexpr double WHOLE_TURN = 2 * G_PI - 1e-3;

ScintCut scint_middle_cut(const ScintScan *scan, int column_axis, int line_axis) {
  return (ScintCut){
      {{(scan->size[0] - 1) / 2.0, (scan->size[1] - 1) / 2.0, (scan->size[2] - 1) / 2.0}},
      {column_axis, line_axis}};
}

/* The triple product of (point - origin), a and b, over `scale`. */
static void set_form(float form[3], const ScintCut *cut, ScintVector origin, ScintVector a,
                     ScintVector b, double scale) {
  ScintVector terms[3] = {[2] = scint_plus(cut->middle, -1, origin)};
  terms[0].at[cut->axes[0]] = terms[1].at[cut->axes[1]] = 1;
  for (int i = 0; i < 3; i++)
    form[i] = (float)(scint_triple_product(terms[i], a, b) / scale);
}

/* As its rays see it; for a divergent beam, on the detector. */
static double bin_width(const ScintScan *scan, const ScintView *view) {
  const ScintVector across = scint_in_world(scan, view->across),
                    ray = scint_in_world(scan, view->source);
  return scan->divergent ? scint_length(across)
                         : fabs(scint_triple_product(across, ray, (ScintVector){{0, 0, 1}})) /
                               hypot(ray.at[0], ray.at[1]);
}

ScintBackView scint_back_view(const ScintScan *scan, const ScintView *view, const ScintCut *cut) {
  const ScintVector ray = scint_ray_direction(view, scan->divergent, view->corner);
  const double facing = scint_triple_product(ray, view->across, view->down);
  ScintBackView back = {.gain = (float)(1 / bin_width(scan, view)), .depth = {0, 0, 1}};
  set_form(back.bin, cut, view->corner, view->down, ray, facing);
  set_form(back.row, cut, view->corner, ray, view->across, facing);
  if (scan->divergent)
    set_form(back.depth, cut, view->source, view->across, view->down, facing);
  return back;
}

ScintFan scint_fan_of(const ScintScan *scan, const ScintView *view) {
  const ScintVector ray = scint_in_world(scan, scint_ray_direction(view, true, view->corner)),
                    across = scint_in_world(scan, view->across),
                    down = scint_in_world(scan, view->down),
                    central = scint_in_world(scan, scint_plus(scan->axis, -1, view->source));
  ScintVector normal;
  for (int i = 0; i < 3; i++)
    normal.at[i] = scint_triple_product((ScintVector){{i == 0, i == 1, i == 2}}, across, down);
  const double distance = fabs(scint_triple_product(ray, across, down)) / scint_length(normal);
  ScintFan fan = {
      .central = {(float)(central.at[0] / distance), (float)(central.at[1] / distance)}};
  for (int i = 0; i < 3; i++) {
    fan.ray[i] = (float)(ray.at[i] / distance);
    fan.across[i] = (float)(across.at[i] / distance);
    fan.down[i] = (float)(down.at[i] / distance);
  }
  return fan;
}

bool scint_check_short_scan(const ScintScan *scan, double degrees, float *half_fan,
                            GError **error) {
  *half_fan = 0;
  for (int v = 0; v < scan->n_views; v++) {
    const ScintFan fan = scint_fan_of(scan, &scan->views[v]);
    for (int end = 0; end < 2; end++)
      *half_fan = fmaxf(*half_fan, fabsf(scint_fan_angle(&fan, (float)(end * scan->bins) - 0.5f,
                                                         (float)(scan->rows - 1) / 2)));
  }
  const double needed = 180 + 2 * *half_fan * 180 / G_PI;
  return degrees > needed - 1e-4 ||
         SCINT_FAIL(error, SETTINGS,
                    "The views cover %.1f degrees, but this fan needs %.1f for FBP. Scan a longer "
                    "arc, or use scintreconstruct method=sirt.",
                    degrees, needed);
}

typedef struct {
  double angle;
  int view;
} Place;

static int compare_gaps(const void *left, const void *right) {
  return scint_compare_doubles(right, left);
}

/* The mean, or where views come in clusters or at several rates, the gap that keeps recurring. */
static double usual_step(const double *gaps, int count, double period) {
  g_autofree double *widest = g_memdup2(gaps, sizeof(double) * count);
  qsort(widest, count, sizeof(double), compare_gaps);
  int distinct = 1;
  while (distinct < count && widest[distinct] > SAME_ANGLE)
    distinct++;
  return distinct > 1
             ? fmax((period - widest[0]) / (distinct - 1), widest[MIN(MOST_HOLES, distinct / 2)])
             : period;
}

ScintCoverage scint_coverage_of(const ScintScan *scan, double period) {
  const int count = scan->n_views;
  g_autofree Place *places = g_new(Place, count);
  g_autofree double *gaps = g_new0(double, count); /* after each */
  for (int v = 0; v < count; v++) {
    const double turns = scan->views[v].degrees * G_PI / 180 / period + 1e-9;
    places[v] = (Place){(turns - floor(turns)) * period, v};
  }
  qsort(places, count, sizeof *places, scint_compare_doubles);
  int widest = 0;
  for (int i = 0; i < count; i++) {
    gaps[i] = places[(i + 1) % count].angle + (i + 1 == count) * period - places[i].angle;
    widest = gaps[i] > gaps[widest] ? i : widest;
  }
  const double step = usual_step(gaps, count, period), jitter = fmin(step / 50, ENCODER_JITTER);
  ScintCoverage coverage = {g_new0(double, count), 0, gaps[widest],
                            places[(widest + 1) % count].view};
  for (int i = 0; i < count; i++)
    gaps[i] = gaps[i] > SCINT_WIDEST_GAP * step ? step : gaps[i];

  for (int first = 0, last = 0; first < count; first = ++last) {
    double share = gaps[(first + count - 1) % count] / 2;
    while (last + 1 < count && gaps[last] < jitter)
      share += gaps[last++];
    share += gaps[last] / 2;
    for (int i = first; i <= last; i++)
      coverage.shares[places[i].view] = share / (last - first + 1);
    coverage.covered += share;
  }
  return coverage;
}

/* Among a handful of views, a missing half would pass for a usual gap. */
double scint_share_of_turn(const ScintScan *scan) {
  const ScintCoverage coverage = scint_coverage_of(scan, 2 * G_PI);
  g_autofree double *shares = coverage.shares;
  return coverage.widest_gap < G_PI_2 ? fmin(coverage.covered / WHOLE_TURN, 1) : 0;
}

bool scint_fbp_weigh(const ScintScan *scan, const ScintLopsided *lopsided, ScintBackView *views,
                     ScintFan **fans, GError **error) {
  const bool has_fans = scan->divergent || lopsided->reach != 0;
  const ScintCoverage coverage = scint_coverage_of(scan, has_fans ? 2 * G_PI : G_PI);
  g_autofree double *shares = coverage.shares;
  for (int v = 0; v < scan->n_views; v++)
    views[v].gain *= (float)(has_fans && !scan->divergent ? shares[v] / 2 : shares[v]);
  if (coverage.covered < 7 * G_PI / 180)
    return SCINT_FAIL(error, SETTINGS,
                      "The views cover only %.1f degrees. If the angles are radians, give them in "
                      "degrees, or set arc.",
                      coverage.covered * 180 / G_PI);
  if (!has_fans)
    return true;
  const bool is_short = coverage.covered < WHOLE_TURN && lopsided->reach == 0;
  float half_fan = 0;
  if (is_short && !scint_check_short_scan(scan, coverage.covered * 180 / G_PI, &half_fan, error))
    return false;
  *fans = g_new(ScintFan, scan->n_views);
  for (int v = 0; v < scan->n_views; v++) {
    const double turns =
        (scan->views[v].degrees - scan->views[coverage.first].degrees) / 360 + 2e-9;
    ScintFan *fan = &(*fans)[v];
    *fan = scan->divergent ? scint_fan_of(scan, &scan->views[v]) : (ScintFan){};
    fan->overlap = scint_overlap_of(lopsided, scan, &scan->views[v]);
    fan->turned = (float)((turns - floor(turns)) * 2 * G_PI);
    fan->half_fan = half_fan;
    fan->sense = is_short;
  }
  return true;
}
