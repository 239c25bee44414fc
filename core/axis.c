#include "core/axis.h"

/* How far from opposite two views may be, and how far apart those that show the motion. */
#define MOST_MISMATCH 10
#define MOTION_DEGREES 3

typedef struct {
  int first, second; /* the view of the lowest angle, and the nearest to its opposite */
  double mismatch;   /* the degrees from the second on to the first's opposite */
  bool is_whole_turn;
} Survey;

static int nearest_view(const ScintScan *scan, double degrees, int other_than) {
  int best = other_than == 0 ? scan->n_views - 1 : 0;
  for (int v = 0; v < scan->n_views; v++)
    if (v != other_than && fabs(remainder(scan->views[v].degrees - degrees, 360)) <
                               fabs(remainder(scan->views[best].degrees - degrees, 360)))
      best = v;
  return best;
}

static double degrees_between(const ScintScan *scan, int from, int to) {
  return remainder(scan->views[to].degrees - scan->views[from].degrees, 360);
}

static Survey survey_of(const ScintScan *scan) {
  Survey survey = {0};
  ScintVector resultant = {{0}};
  for (int v = 0; v < scan->n_views; v++) {
    const double radians = scan->views[v].degrees * G_PI / 180;
    survey.first = scan->views[v].degrees < scan->views[survey.first].degrees ? v : survey.first;
    resultant = scint_plus(resultant, 1, (ScintVector){{cos(radians), sin(radians)}});
  }
  const double opposite = scan->views[survey.first].degrees + 180;
  survey.second = nearest_view(scan, opposite, survey.first);
  survey.mismatch = remainder(opposite - scan->views[survey.second].degrees, 360);
  survey.is_whole_turn = scint_length(resultant) < 0.01 * scan->n_views;
  return survey;
}

bool scint_axis_check(const ScintScan *scan, GError **error) {
  const Survey survey = survey_of(scan);
  return survey.is_whole_turn || (!scan->divergent && fabs(survey.mismatch) <= MOST_MISMATCH) ||
         SCINT_FAIL(error, SETTINGS,
                    "find-axis needs views that face each other: half a turn of a parallel beam, "
                    "or a whole one of a fan. Set axis instead.");
}

/* Pearson's, of a[i] with b[i - shift]. */
static double correlation(const double *a, const double *b, int count, int shift) {
  double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
  const int first = MAX(shift, 0), end = count + MIN(shift, 0), n = end - first;
  for (int i = first; i < end; i++) {
    const double x = a[i] - a[first], y = b[i - shift] - b[first - shift];
    sum_a += x;
    sum_b += y;
    aa += x * x;
    bb += y * y;
    ab += x * y;
  }
  const double spread = (n * aa - sum_a * sum_a) * (n * bb - sum_b * sum_b);
  return spread > 0 ? (n * ab - sum_a * sum_b) / sqrt(spread) : 0;
}

/* How far b must move to match a; NaN if it never does. A long overlap is the better evidence. */
static double best_shift(const double *a, const double *b, int count, int reach) {
  g_autofree double *all = g_new(double, 2 * (size_t)MAX(reach, 0) + 3);
  double *scores = all + reach + 1, least = INFINITY, best = NAN;
#pragma omp parallel for
  for (int shift = -reach - 1; shift <= reach + 1; shift++)
    scores[shift] = correlation(a, b, count, shift);
  for (int shift = -reach; shift <= reach; shift++) {
    const double before = scores[shift - 1], here = scores[shift], after = scores[shift + 1],
                 misfit = (1.001 - here) / (count - abs(shift));
    if (here > 0 && here > before && here >= after && misfit < least) {
      least = misfit;
      best = shift + (after - before) / (2 * (2 * here - before - after));
    }
  }
  return best;
}

/* The sum of some views. */
static double *profile_of(const ScintImage *sinogram, int first, int count, bool mirrored) {
  double *profile = g_new0(double, (guint)sinogram->width);
  for (int v = first; v < first + count; v++)
    for (int bin = 0; bin < sinogram->width; bin++) {
      const float value = scint_image_at(sinogram, bin, v);
      profile[mirrored ? sinogram->width - 1 - bin : bin] += isfinite(value) ? value : 0;
    }
  return profile;
}

/* In bins a degree, measured against the view that lies so many degrees on. */
static double motion_at(const ScintScan *scan, const ScintImage *sinogram, int view,
                        double towards) {
  const int other = nearest_view(scan, scan->views[view].degrees + towards, view);
  g_autofree double *from = profile_of(sinogram, view, 1, false),
                    *to = profile_of(sinogram, other, 1, false);
  const double motion =
      best_shift(to, from, scan->bins, scan->bins / 8) / degrees_between(scan, view, other);
  return isfinite(motion) ? motion : 0;
}

double scint_axis_find(const ScintScan *scan, const ScintImage *sinogram) {
  const Survey survey = survey_of(scan);
  const int views = survey.is_whole_turn ? scan->n_views : 1;
  g_autofree double *one = profile_of(sinogram, survey.is_whole_turn ? 0 : survey.second, views,
                                      false),
                    *other =
                        profile_of(sinogram, survey.is_whole_turn ? 0 : survey.first, views, true);
  double twice = scan->bins - 1 + best_shift(one, other, scan->bins, scan->bins * 3 / 4);
  if (!survey.is_whole_turn)
    twice += survey.mismatch / 2 *
             (motion_at(scan, sinogram, survey.second, -MOTION_DEGREES) -
              motion_at(scan, sinogram, survey.first, MOTION_DEGREES));
  return round(twice * 50) / 100;
}
