#include "core/geometry.h"

#include "core/numbers.h"

#define DEFAULT_VIEWS 180
#define MAX_CORRECTION 1e6

/* Exact at multiples of 90 degrees, where a sinogram row is a plain sum of pixels. */
static void direction(double degrees, double *cosine, double *sine) {
  int quarter = 0;
  const double rest = remquo(degrees, 90, &quarter) * G_PI / 180;
  const double turn[] = {cos(rest), -sin(rest), -cos(rest), sin(rest)};
  *cosine = turn[quarter & 3];
  *sine = turn[(quarter + 3) & 3];
}

/* The point (X, Y), y up from the frame's centre, lands on bin axis + X cos + Y sin. */
static ScintView parallel_view(int width, int height, double degrees, double axis) {
  double cosine = 0, sine = 0;
  direction(degrees, &cosine, &sine);
  ScintView view = {.transposed = fabs(sine) >= fabs(cosine)};
  const double middle_x = (width - 1) / 2.0, middle_y = (height - 1) / 2.0;
  view.per_bin = view.transposed ? -1 / sine : 1 / cosine;
  view.per_line = view.transposed ? cosine / sine : sine / cosine;
  view.origin = (view.transposed ? middle_y - middle_x * view.per_line
                                 : middle_x - middle_y * view.per_line) -
                axis * view.per_bin;
  view.weight = (float)fabs(view.per_bin);
  return view;
}

static bool complete_angles(GArray *angles, const ScintGeometrySettings *settings, GError **error) {
  if (angles->len > SCINT_MAX_SIDE)
    return SCINT_FAIL(error, SETTINGS, "There are %u angles. Give at most %d.", angles->len,
                      SCINT_MAX_SIDE);
  if (angles->len && settings->views && (guint)settings->views != angles->len)
    return SCINT_FAIL(error, SETTINGS, "views is %d, but there are %u angles. Leave views unset.",
                      settings->views, angles->len);
  const int views = angles->len ? 0 : settings->views ? settings->views : DEFAULT_VIEWS;
  for (int v = 0; v < views; v++) {
    const double angle = settings->start_angle + settings->arc * v / views;
    g_array_append_val(angles, angle);
  }
  return true;
}

static bool check_corrections(const GArray *corrections, guint views, double *largest,
                              GError **error) {
  if (corrections->len && corrections->len != views)
    return SCINT_FAIL(error, SETTINGS,
                      "There are %u axis-corrections for %u views. Give one for each view.",
                      corrections->len, views);
  for (guint v = 0; v < corrections->len; v++)
    *largest = fmax(*largest, fabs(g_array_index(corrections, double, v)));
  if (*largest > MAX_CORRECTION)
    return SCINT_FAIL(error, SETTINGS,
                      "One of the axis-corrections is %g bins. Keep them below %g.", *largest,
                      MAX_CORRECTION);
  return true;
}

/* The fewest bins that catch the frame's corners in every view. With the axis in the middle, their
 * parity is the width's, so that rays at 0 degrees run through pixel centres. */
static double covering_bins(int width, int height, double axis, double largest_correction) {
  const double reach = hypot(width, height) / 2 + largest_correction;
  if (scint_is_set(axis))
    return fmax(ceil(axis + reach + 0.5), 1);
  return width + 2 * ceil(reach - width / 2.0);
}

bool scint_projection_init(ScintProjection *projection, const ScintGeometrySettings *settings,
                           int width, int height, GError **error) {
  g_autoptr(GArray) angles =
      scint_numbers_read("angles", settings->angles, settings->angles_location, error);
  if (!angles || !complete_angles(angles, settings, error))
    return false;
  g_autoptr(GArray) corrections = scint_numbers_read("axis-corrections", settings->axis_corrections,
                                                     settings->axis_corrections_location, error);
  double largest_correction = 0;
  if (!corrections || !check_corrections(corrections, angles->len, &largest_correction, error))
    return false;

  const double bins = settings->bins
                          ? settings->bins
                          : covering_bins(width, height, settings->axis, largest_correction);
  if (bins > SCINT_MAX_SIDE)
    return SCINT_FAIL(error, SETTINGS,
                      "Covering the frame would take %.0f bins. Set bins to at most %d.", bins,
                      SCINT_MAX_SIDE);
  const double axis = scint_is_set(settings->axis) ? settings->axis : (bins - 1) / 2;

  *projection =
      (ScintProjection){width, height, (int)angles->len, (int)bins, g_new(ScintView, angles->len)};
  for (guint v = 0; v < angles->len; v++) {
    const double correction = corrections->len ? g_array_index(corrections, double, v) : 0;
    projection->views[v] =
        parallel_view(width, height, g_array_index(angles, double, v), axis + correction);
  }
  return true;
}
