#include "core/fbp.h"

/* A gap of more than so many mean steps is a part of the turn that was not scanned. */
#define WIDEST_GAP 5

int scint_filter_length(int bins) {
  return 1 << g_bit_storage(2 * bins - 1);
}

static double window(ScintFilter filter, double z) {
  const double values[] = {1, z > 0 ? sin(G_PI_2 * z) / (G_PI_2 * z) : 1, cos(G_PI_2 * z),
                           0.54 + 0.46 * cos(G_PI * z), 0.5 + 0.5 * cos(G_PI * z)};
  return z > 1 ? 0 : values[filter];
}

/* The transform of the ramp's kernel. Sampling the ramp itself would shift the greys. */
float *scint_filter_response(int length, ScintFilter filter, double cutoff) {
  float *response = g_new(float, length / 2 + 1);
  g_autofree double *cosines = g_new(double, length);
  for (int i = 0; i < length; i++)
    cosines[i] = cos(2 * G_PI * i / length);
#pragma omp parallel for
  for (unsigned f = 0; f <= (unsigned)length / 2; f++) {
    double sum = 0;
    for (unsigned k = 1; k <= (unsigned)length / 2; k += 2)
      sum += (2 * k == (unsigned)length ? 1 : 2) * cosines[f * k & (length - 1)] / ((double)k * k);
    response[f] =
        (float)((0.25 - sum / (G_PI * G_PI)) * window(filter, 2 * f / (length * cutoff)) / length);
  }
  return response;
}

static double cross(ScintVector a, ScintVector b) {
  return a.at[0] * b.at[1] - a.at[1] * b.at[0];
}

static double dot(ScintVector a, ScintVector b) {
  return a.at[0] * b.at[0] + a.at[1] * b.at[1];
}

/* cross(pixel - origin, vector) / scale */
static void set_form(float form[3], const ScintScan *scan, ScintVector origin, ScintVector vector,
                     double scale) {
  const ScintVector middle = {{(scan->size[0] - 1) / 2.0, (scan->size[1] - 1) / 2.0}};
  form[0] = (float)(vector.at[1] / scale);
  form[1] = (float)(-vector.at[0] / scale);
  form[2] = (float)(cross(scint_plus(middle, -1, origin), vector) / scale);
}

/* The width of a bin as its rays see it; for a fan, on the detector. */
static double bin_width(const ScintScan *scan, const ScintView *view) {
  return scan->divergent
             ? sqrt(dot(view->across, view->across))
             : fabs(cross(view->across, view->source)) / sqrt(dot(view->source, view->source));
}

ScintBackView *scint_back_views(const ScintScan *scan) {
  ScintBackView *views = g_new0(ScintBackView, scan->n_views);
  for (int v = 0; v < scan->n_views; v++) {
    const ScintView *view = &scan->views[v];
    const ScintVector ray = scint_ray_direction(view, scan->divergent, view->corner);
    set_form(views[v].bin, scan, view->corner, ray, cross(view->across, ray));
    set_form(views[v].depth, scan, view->source, view->across, cross(ray, view->across));
    views[v].gain = (float)(scan->spacing[0] / bin_width(scan, view));
  }
  return views;
}

typedef struct {
  double angle;
  int view;
} Place;

static int compare_places(const void *left, const void *right) {
  const double a = ((const Place *)left)->angle, b = ((const Place *)right)->angle;
  return (a > b) - (a < b);
}

typedef struct {
  double *shares; /* of the period, in radians, for each view */
  double covered, start;
} Coverage;

/* Half the distance between a view's neighbours, shared among those that coincide. */
static Coverage coverage_of(const ScintScan *scan, double period) {
  const int count = scan->n_views;
  g_autofree Place *places = g_new(Place, count);
  g_autofree double *gaps = g_new(double, count); /* after each */
  for (int v = 0; v < count; v++) {
    const double turns = scan->views[v].degrees * G_PI / 180 / period + 1e-9;
    places[v] = (Place){(turns - floor(turns)) * period, v};
  }
  qsort(places, count, sizeof *places, compare_places);
  int distinct = 0, widest = 0;
  for (int i = 0; i < count; i++) {
    gaps[i] = places[(i + 1) % count].angle + (i + 1 == count) * period - places[i].angle;
    gaps[i] = gaps[i] > 1e-6 ? gaps[i] : 0;
    distinct += gaps[i] > 0;
    widest = gaps[i] > gaps[widest] ? i : widest;
  }
  const double step = distinct > 1 ? (period - gaps[widest]) / (distinct - 1) : period;
  for (int i = 0; i < count; i++)
    gaps[i] = gaps[i] > WIDEST_GAP * step ? step : gaps[i];

  Coverage coverage = {g_new0(double, count), 0, places[(widest + 1) % count].angle};
  for (int first = 0, last = 0; first < count; first = ++last) {
    while (last + 1 < count && gaps[last] == 0)
      last++;
    const double share = (gaps[(first + count - 1) % count] + gaps[last]) / 2;
    for (int i = first; i <= last; i++)
      coverage.shares[places[i].view] = share / (last - first + 1);
    coverage.covered += share;
  }
  return coverage;
}

/* From the ray through the axis, towards higher bins of a circular scan. */
static double fan_angle(const ScintScan *scan, const ScintView *view, double bin) {
  const ScintVector ray = scint_ray_direction(view, true, scint_detector_point(view, bin, 0)),
                    central = scint_plus(scan->axis, -1, view->source);
  return atan2(cross(central, ray), dot(central, ray));
}

/* Parker's, so that a line that a short scan meets twice counts once. */
static double short_scan_weight(double turned, double angle, double half_fan) {
  if (turned <= 2 * (half_fan + angle))
    return pow(sin(G_PI_4 * turned / (half_fan + angle)), 2);
  if (turned <= G_PI + 2 * angle)
    return 1;
  return turned <= G_PI + 2 * half_fan
             ? pow(sin(G_PI_4 * (G_PI + 2 * half_fan - turned) / (half_fan - angle)), 2)
             : 0;
}

static bool weigh_fan(const ScintScan *scan, const Coverage *coverage, float *weights,
                      GError **error) {
  const bool is_short = coverage->covered < 2 * G_PI - 1e-3;
  double half_fan = 0;
  for (int i = 0; i < 2 * scan->n_views; i++)
    half_fan = fmax(half_fan, fabs(fan_angle(scan, &scan->views[i / 2], i % 2 * scan->bins - 0.5)));
  if (is_short && coverage->covered < G_PI + 2 * half_fan - 1e-6)
    return SCINT_FAIL(error, SETTINGS,
                      "The views cover %.1f degrees, but this fan needs %.1f for FBP. Scan a "
                      "longer arc, or use method=sirt.",
                      coverage->covered * 180 / G_PI, 180 + 2 * half_fan * 180 / G_PI);
  for (int v = 0; v < scan->n_views; v++) {
    const ScintView *view = &scan->views[v];
    const ScintVector central = scint_plus(scan->axis, -1, view->source);
    const double distance =
        fabs(cross(scint_ray_direction(view, true, view->corner), view->across)) /
        bin_width(scan, view);
    const double turns = (view->degrees * G_PI / 180 - coverage->start) / (2 * G_PI) + 2e-9,
                 turned = (turns - floor(turns)) * 2 * G_PI;
    for (int bin = 0; bin < scan->bins; bin++) {
      const double angle = fan_angle(scan, view, bin);
      weights[(size_t)v * scan->bins + bin] =
          (float)(sqrt(dot(central, central)) * cos(angle) / distance *
                  (is_short ? short_scan_weight(turned, angle, half_fan) : 0.5));
    }
  }
  return true;
}

bool scint_fbp_weigh(const ScintScan *scan, ScintBackView *views, float **ray_weights,
                     GError **error) {
  const Coverage coverage = coverage_of(scan, scan->divergent ? 2 * G_PI : G_PI);
  g_autofree double *shares = coverage.shares;
  for (int v = 0; v < scan->n_views; v++)
    views[v].gain *= (float)(shares[v] / (scan->spacing[0] * scan->spacing[0]));
  if (!scan->divergent)
    return true;
  *ray_weights = g_try_new(float, (size_t)scan->n_views * scan->bins);
  return *ray_weights ? weigh_fan(scan, &coverage, *ray_weights, error)
                      : SCINT_FAIL(error, MEMORY, "There is no memory for a sinogram. Free some.");
}
