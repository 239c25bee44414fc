#include "core/sheets.h"

static double cross(ScintVector a, ScintVector b, int along) {
  return a.at[along] * b.at[!along] - a.at[!along] * b.at[along];
}

/* `point` is on bin 0's ray. Either a ray's point or its direction is the same for all bins. */
static ScintSheet sheet_of(const ScintView *view, bool divergent, ScintVector point,
                           bool transposed) {
  const ScintVector ray = scint_ray_direction(view, divergent, point), none = {{0}};
  const ScintVector turn = divergent ? view->across : none;
  const int along = transposed;
  return (ScintSheet){
      .origin = {cross(divergent ? view->source : point, ray, along),
                 divergent ? cross(view->source, turn, along) : cross(view->across, ray, along)},
      .slope = {ray.at[along], turn.at[along]},
      .divisor = {ray.at[!along], turn.at[!along]},
      .transposed = transposed};
}

/* Which of the four quarters between the diagonals a bin's ray points into. Odd ones are
 * transposed. */
static int quarter_of(const ScintView *view, bool divergent, double bin) {
  const ScintVector ray =
      scint_ray_direction(view, divergent, scint_plus(view->corner, bin, view->across));
  const bool transposed = fabs(ray.at[0]) >= fabs(ray.at[1]);
  return transposed + 2 * (ray.at[!transposed] > 0);
}

static void add_sheets(GArray *sheets, const ScintScan *scan, int v, double offset) {
  const ScintView *view = &scan->views[v];
  for (int first = 0, end = 0; first < scan->bins; first = end) {
    const int quarter = quarter_of(view, scan->divergent, first + offset);
    /* The rays turn one way, by less than half a turn. */
    end = first + 1;
    for (int step = SCINT_MAX_SIDE; step > 0; step /= 2)
      if (end + step <= scan->bins &&
          quarter_of(view, scan->divergent, end + step - 1 + offset) == quarter)
        end += step;
    ScintSheet sheet =
        sheet_of(view, scan->divergent, scint_detector_point(view, offset, 0), quarter % 2);
    sheet.view = v;
    sheet.first_bin = first;
    sheet.end_bin = end;
    g_array_append_val(sheets, sheet);
  }
}

ScintProjection scint_projection_make(const ScintScan *scan, double gain) {
  ScintProjection projection = {scan->size[0],
                                scan->size[1],
                                scan->n_views,
                                scan->bins,
                                (float)(gain * scan->spacing[0] / scan->supersampling),
                                scan->supersampling,
                                {NULL}};
  for (int pass = 0; pass < projection.n_passes; pass++) {
    projection.sheets[pass] = g_array_new(false, false, sizeof(ScintSheet));
    for (int v = 0; v < scan->n_views; v++)
      add_sheets(projection.sheets[pass], scan, v, scint_ray_offset(pass, scan->supersampling));
  }
  return projection;
}

void scint_projection_clear(ScintProjection *projection) {
  for (int pass = 0; pass < projection->n_passes; pass++)
    g_array_unref(projection->sheets[pass]);
}
