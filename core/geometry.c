#include "core/geometry.h"

#include "core/setup.h"

typedef struct {
  const ScintGeometrySettings *settings;
  const ScintSetup *setup;
  ScintScan *scan;
} Builder;

static const ScintVector ORIGIN = {{0}};

/* Exact at multiples of 90 degrees, where a view is a plain sum, and even at 45, where axes tie. */
static ScintVector direction(double degrees) {
  int quarter = 0;
  const double rest = remquo(degrees, 90, &quarter), cosine = cos(rest * G_PI / 180);
  const double sine = fabs(rest) == 45 ? copysign(cosine, rest) : sin(rest * G_PI / 180);
  const double turn[] = {cosine, -sine, -cosine, sine};
  return (ScintVector){{turn[quarter & 3], turn[(quarter + 3) & 3], 0}};
}

static double magnification(const ScintGeometrySettings *settings) {
  return settings->beam == SCINT_PARALLEL_BEAM
             ? 1
             : 1 + settings->detector_distance / settings->source_distance;
}

static double bin_size(const Builder *b) {
  const ScintVector *spacing = &b->setup->spacing;
  return b->settings->bin_size ? b->settings->bin_size
                               : MIN(spacing->at[0], spacing->at[1]) * magnification(b->settings);
}

/* In these two, the view is in the world, and its `corner` is the detector's centre. An axis that
 * is off the central ray shifts the source and the detector together. */
static ScintView circular_view(const Builder *b, int v) {
  const ScintGeometrySettings *settings = b->settings;
  const ScintSetup *setup = b->setup;
  const double degrees = g_array_index(setup->angles, double, v), size = bin_size(b);
  const double correction =
      setup->corrections->len ? g_array_index(setup->corrections, double, v) : 0;
  const double off_centre =
      scint_is_set(settings->axis)
          ? ((b->scan->bins - 1) / 2.0 - settings->axis) * size - setup->detector_offset.at[0]
          : 0;
  const ScintVector along = direction(degrees), back = {{along.at[1], -along.at[0], 0}};
  const ScintVector shift =
      scint_plus(ORIGIN, (off_centre - correction * size) / magnification(settings), along);
  ScintView view = {
      back,
      scint_plus(shift, setup->detector_offset.at[0], along),
      scint_plus(ORIGIN, size, along),
      {{0, 0,
        settings->row_size ? settings->row_size : setup->spacing.at[2] * magnification(settings)}},
      degrees};
  view.corner.at[2] = setup->detector_offset.at[1];
  if (b->scan->divergent) {
    view.source = scint_plus(shift, settings->source_distance, back);
    view.corner = scint_plus(view.corner, -settings->detector_distance, back);
  }
  return view;
}

static ScintView listed_view(const Builder *b, int v) {
  const ScintSetup *setup = b->setup;
  const int n = setup->dimensions, vectors = n + 1;
  ScintView view = {.down = {{0, 0, setup->spacing.at[2]}}};
  ScintVector *parts[] = {&view.source, &view.corner, &view.across, &view.down};
  for (int i = 0; i < n * vectors; i++)
    parts[i / n]->at[i % n] = g_array_index(setup->vectors, double, v * n * vectors + i);
  view.degrees = setup->angles->len ? g_array_index(setup->angles, double, v)
                                    : atan2(view.across.at[1], view.across.at[0]) * 180 / G_PI;
  return view;
}

static ScintVector to_indices(const Builder *b, ScintVector world, bool is_point) {
  ScintVector index;
  for (int i = 0; i < 3; i++) {
    const double side = scint_scan_step(b->scan, i);
    index.at[i] = is_point
                      ? (world.at[i] - b->setup->center.at[i]) / side + (b->scan->size[i] - 1) / 2.0
                      : world.at[i] / side;
  }
  return index;
}

static bool check_view(const ScintScan *scan, const ScintView *view, int v, GError **error) {
  const ScintVector ray = scint_ray_direction(view, scan->divergent, view->corner);
  if (!(fabs(scint_triple_product(ray, view->across, view->down)) >
        1e-12 * scint_length(ray) * scint_length(view->across) * scint_length(view->down)))
    return SCINT_FAIL(error, SETTINGS,
                      "In view %d a vector is zero, or the rays run along the detector. Check the "
                      "vectors and the distances.",
                      v);
  bool inside = scan->divergent;
  for (int i = 0; i < 3; i++)
    inside &= view->source.at[i] > -1 && view->source.at[i] < scan->size[i];
  if (inside)
    return SCINT_FAIL(error, SETTINGS,
                      "In view %d the source is inside the object, which is %g x %g. Move it "
                      "further away, or make the pixels smaller.",
                      v, scan->size[0] * scan->spacing[0], scan->size[1] * scan->spacing[1]);
  return true;
}

static bool place_views(const Builder *b, GError **error) {
  ScintScan *scan = b->scan;
  for (int v = 0; v < scan->n_views; v++) {
    const ScintView world = b->setup->vectors->len ? listed_view(b, v) : circular_view(b, v);
    ScintView *view = &scan->views[v];
    *view = (ScintView){to_indices(b, world.source, scan->divergent),
                        to_indices(b, world.corner, true), to_indices(b, world.across, false),
                        to_indices(b, world.down, false), world.degrees};
    view->corner = scint_detector_point(view, (1 - scan->bins) / 2.0, (1 - scan->rows) / 2.0);
    if (!check_view(scan, view, v, error))
      return false;
  }
  return true;
}

typedef struct {
  double low, high;
} Shadow;

static void extend(Shadow *shadow, double place) {
  *shadow = (Shadow){MIN(shadow->low, place), MAX(shadow->high, place)};
}

/* Extends the bins and the rows that the object's corners reach. */
static void cast_shadow(const ScintScan *scan, const ScintView *view, Shadow shadows[2]) {
  double first_facing = 0;
  for (int corner = 0; corner < 8; corner++) {
    ScintVector point;
    for (int i = 0; i < 3; i++)
      point.at[i] = (corner >> i & 1) * scan->size[i] - 0.5;
    const ScintVector ray = scint_ray_direction(view, scan->divergent, point),
                      from = scint_plus(point, -1, view->corner);
    const double facing = scint_triple_product(ray, view->across, view->down);
    first_facing = corner ? first_facing : facing;
    /* An object on both sides of the source has no end to its shadow. */
    extend(&shadows[0], facing * first_facing > 0
                            ? scint_triple_product(ray, from, view->down) / facing
                            : INFINITY);
    extend(&shadows[1], facing * first_facing > 0
                            ? scint_triple_product(ray, view->across, from) / facing
                            : INFINITY);
  }
}

/* A centred detector gets the object's parity, so that rays at 0 degrees run through pixel centres.
 */
static double covering(Shadow shadow, int count, int size, bool centred) {
  const double slack = 1e-9, middle = (count - 1) / 2.0,
               reach = MAX(shadow.high - middle, middle - shadow.low);
  return fmax(
      centred ? size + 2 * ceil(reach - size / 2.0 - slack) : ceil(shadow.high + 0.5 - slack), 1);
}

/* A parallel beam's covers the diagonal whatever the angles, so that they can change freely. */
static void cover_every_angle(const Builder *b, Shadow *bins) {
  const ScintScan *scan = b->scan;
  const double reach =
      hypot(scan->size[0] * scan->spacing[0], scan->size[1] * scan->spacing[1]) / 2 +
      hypot(b->setup->center.at[0], b->setup->center.at[1]);
  for (int v = 0; v < scan->n_views; v++) {
    const ScintView view = circular_view(b, v);
    const ScintVector along = direction(view.degrees);
    const double axis =
        (scan->bins - 1) / 2.0 -
        (view.corner.at[0] * along.at[0] + view.corner.at[1] * along.at[1]) / bin_size(b);
    extend(bins, axis - reach / bin_size(b));
    extend(bins, axis + reach / bin_size(b));
  }
}

static bool size_detector(const Builder *b, GError **error) {
  const ScintGeometrySettings *settings = b->settings;
  ScintScan *scan = b->scan;
  Shadow shadows[2] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
  for (int v = 0; v < scan->n_views; v++)
    cast_shadow(scan, &scan->views[v], shadows);
  if (!scan->divergent && !b->setup->vectors->len)
    cover_every_angle(b, &shadows[0]);
  const double bins = settings->bins ? settings->bins
                                     : covering(shadows[0], scan->bins, scan->size[0],
                                                !scint_is_set(settings->axis));
  const double rows = b->setup->dimensions == 2 ? 1
                      : settings->rows ? settings->rows
                                       : covering(shadows[1], scan->rows, scan->size[2], true);
  const char *name = bins <= SCINT_MAX_SIDE ? "rows" : "bins";
  if (!(MAX(bins, rows) <= SCINT_MAX_SIDE))
    return SCINT_FAIL(error, SETTINGS,
                      "Covering the object would take %.0f %s. Set %s to at most %d.",
                      bins <= SCINT_MAX_SIDE ? rows : bins, name, name, SCINT_MAX_SIDE);
  scan->bins = (int)bins;
  scan->rows = (int)rows;
  return true;
}

bool scint_scan_init(ScintScan *scan, const ScintGeometrySettings *settings, int width, int height,
                     int slices, GError **error) {
  g_auto(ScintSetup) setup = {.dimensions = slices ? 3 : 2};
  if (!scint_setup_read(&setup, settings, error))
    return false;
  const double around_axis =
      scint_is_set(settings->axis) ? CLAMP(2 * settings->axis + 1, 1, SCINT_MAX_SIDE) : 1;
  *scan = (ScintScan){settings->beam == SCINT_DIVERGENT_BEAM,
                      {width, height, MAX(slices, 1)},
                      {setup.spacing.at[0], setup.spacing.at[1], setup.spacing.at[2]},
                      setup.views,
                      settings->bins ? settings->bins : (int)around_axis,
                      1,
                      settings->supersampling,
                      g_new(ScintView, setup.views),
                      ORIGIN,
                      slices == 0};
  /* With a set axis, a wider detector moves the source, and so the shadow, a little. */
  const Builder builder = {settings, &setup, scan};
  scan->axis = to_indices(&builder, ORIGIN, true);
  const int rounds = scan->divergent && scint_is_set(settings->axis) ? 4 : 1;
  for (int round = 0; round < rounds; round++)
    if (!place_views(&builder, error) || !size_detector(&builder, error))
      return false;
  return place_views(&builder, error);
}
