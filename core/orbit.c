#include "core/orbit.h"

/* As if its views were even, with the end left out. */
static double listed_arc(const ScintScan *scan) {
  double turned = 0;
  for (int v = 1; v < scan->n_views; v++)
    turned += remainder(scan->views[v].degrees - scan->views[v - 1].degrees, 360);
  return turned * scan->n_views / MAX(scan->n_views - 1, 1);
}

bool scint_orbit_init(ScintOrbit *orbit, const ScintGeometrySettings *settings,
                      double degrees_per_second, int bins, int rows, const int size[3],
                      GError **error) {
  if ((settings->bins && settings->bins != bins) || (settings->rows && settings->rows != rows))
    return SCINT_FAIL(error, SETTINGS,
                      "The projections have %d bins and %d rows, but the geometry has others. "
                      "Leave bins and rows unset, and do not crop or scale them.",
                      bins, rows);
  const bool is_timed = scint_is_set(degrees_per_second),
             moves = settings->vectors_location || settings->axis_corrections ||
                     settings->axis_corrections_location;
  if (is_timed && moves)
    return SCINT_FAIL(error, SETTINGS,
                      "Vectors and the axis' corrections go by a view's number, not its time. "
                      "Leave degrees-per-second unset.");
  ScintGeometrySettings geometry = *settings;
  *orbit = (ScintOrbit){.is_listed =
                            moves || (!is_timed && (settings->angles || settings->angles_location)),
                        .views = settings->views,
                        .start = settings->start_angle,
                        .arc = settings->arc,
                        .degrees_per_second = degrees_per_second};
  geometry.bins = bins;
  geometry.rows = rows;
  if (!orbit->is_listed) {
    geometry.angles = NULL;
    geometry.angles_location = NULL;
    geometry.start_angle = 0;
    geometry.arc = geometry.views = 360;
  }
  if (!scint_scan_init(&orbit->scan, &geometry, size[0], size[1], size[2], error))
    return false;
  if (orbit->is_listed) {
    orbit->views = orbit->scan.n_views;
    orbit->start = orbit->scan.views[0].degrees;
    orbit->arc = listed_arc(&orbit->scan);
  }
  return true;
}

/* On a circle, every vector is a constant plus multiples of the cosine and the sine. */
static ScintVector turned(ScintVector at_0, ScintVector at_90, ScintVector at_180, double degrees) {
  const double radians = remainder(degrees, 360) * G_PI / 180, c = cos(radians), s = sin(radians);
  return scint_plus(scint_plus(scint_plus((ScintVector){{0}}, (1 + c - s) / 2, at_0), s, at_90),
                    (1 - c - s) / 2, at_180);
}

static ScintView view_at(const ScintOrbit *orbit, double degrees) {
  const ScintView *a = &orbit->scan.views[0], *b = a + 90, *c = a + 180;
  return (ScintView){turned(a->source, b->source, c->source, degrees),
                     turned(a->corner, b->corner, c->corner, degrees),
                     turned(a->across, b->across, c->across, degrees), a->down, degrees};
}

static bool find_degrees(const ScintOrbit *orbit, const ScintArrival *arrival,
                         ScintStation *station, GError **error) {
  if (scint_is_set(orbit->degrees_per_second)) {
    station->number = -1;
    station->degrees = orbit->start + orbit->degrees_per_second * arrival->seconds;
    return isfinite(arrival->seconds) ||
           SCINT_FAIL(error, SETTINGS,
                      "degrees-per-second is set, but a projection has no timestamp. Set "
                      "do-timestamp=true on its source.");
  }
  if (orbit->is_listed && station->number >= 0)
    station->degrees = orbit->scan.views[station->number].degrees;
  else if (!orbit->is_listed && isfinite(arrival->degrees) &&
           !(arrival->index >= 0 && orbit->views && scint_is_set(orbit->arc)))
    station->degrees = arrival->degrees;
  else if (!scint_is_set(orbit->arc) || !orbit->views)
    return SCINT_FAIL(error, SETTINGS,
                      "The projections' angles are not known. Set arc and views, such as arc=180 "
                      "views=900, or angles, or degrees-per-second.");
  else if (station->number >= 0)
    station->degrees = orbit->start + orbit->arc * station->number / orbit->views;
  else
    return SCINT_FAIL(
        error, SETTINGS,
        "A projection has no frame number, so its angle is not known. Set degrees-per-second, or "
        "give buffers an offset, and an offset_end of one more.");
  return true;
}

bool scint_orbit_locate(const ScintOrbit *orbit, const ScintArrival *arrival, ScintStation *station,
                        GError **error) {
  const int64_t number = arrival->index >= 0 ? arrival->index : arrival->offset;
  if (orbit->views && arrival->index >= orbit->views && !scint_is_set(orbit->degrees_per_second))
    return SCINT_FAIL(error, SETTINGS,
                      "The scan has more projections than its %d views. Give an angle for each, or "
                      "leave views unset.",
                      orbit->views);
  station->number = orbit->views && number >= 0 ? (int)(number % orbit->views) : -1;
  if (!find_degrees(orbit, arrival, station, error))
    return false;
  station->view =
      orbit->is_listed ? orbit->scan.views[station->number] : view_at(orbit, station->degrees);
  return true;
}
