#include "core/bundles.h"

static int compare_views(const void *left, const void *right) {
  const ScintSortedView *a = left, *b = right;
  if (a->view.transposed != b->view.transposed)
    return a->view.transposed - b->view.transposed;
  /* Opposite views of an off-centre axis have one slope, but lie far apart. */
  if (a->reversed != b->reversed)
    return a->reversed - b->reversed;
  if (a->view.per_line != b->view.per_line)
    return a->view.per_line < b->view.per_line ? -1 : 1;
  return a->row - b->row;
}

static ScintSortedView *sort_views(const ScintProjection *projection) {
  ScintSortedView *views = g_new(ScintSortedView, projection->n_views);
  for (int v = 0; v < projection->n_views; v++) {
    ScintView view = projection->views[v];
    const bool reversed = view.per_bin < 0;
    if (reversed) {
      view.origin = scint_ray_position(&view, projection->n_bins - 1, 0);
      view.per_bin = -view.per_bin;
    }
    views[v] = (ScintSortedView){view, v, reversed};
  }
  qsort(views, projection->n_views, sizeof *views, compare_views);
  return views;
}

static ScintWindow window_of(const ScintSortedView *views, const ScintBundle *bundle, int last_bin,
                             int band) {
  double low = INFINITY, high = -INFINITY;
  for (int v = bundle->first_view; v < bundle->first_view + bundle->n_views; v++) {
    const ScintView *view = &views[v].view;
    const int top = band * SCINT_BAND_LINES, bottom = top + SCINT_BAND_LINES - 1;
    const bool rising = view->per_line > 0;
    low = MIN(low, scint_ray_position(view, bundle->first_bin, rising ? top : bottom));
    high = MAX(high, scint_ray_position(view, last_bin, rising ? bottom : top));
  }
  /* One more on each side absorbs the kernel's rounding. */
  const int start = (int)floor(low) - 1;
  return (ScintWindow){start, (int)floor(high) + 2 - start};
}

/* Adds the bundle, split by views until its windows are narrow enough. One view always is. */
static void add_bundle(ScintBundles *bundles, const ScintProjection *projection,
                       ScintBundle bundle) {
  const bool transposed = bundles->views[bundle.first_view].view.transposed;
  const int bands = scint_div_up(scint_line_count(projection, transposed), SCINT_BAND_LINES);
  const int length = scint_line_length(projection, transposed);
  const int last_bin = MIN(bundle.first_bin + SCINT_BUNDLE_BINS, projection->n_bins) - 1;
  ScintWindow windows[SCINT_MAX_SIDE / SCINT_BAND_LINES] = {0};
  int first = bands, end = 0, widest = 0;
  for (int band = 0; band < bands; band++) {
    windows[band] = window_of(bundles->views, &bundle, last_bin, band);
    if (windows[band].start < length && windows[band].start + windows[band].width >= 0) {
      first = MIN(first, band);
      end = band + 1;
    }
  }
  for (int band = first; band < end; band++)
    widest = MAX(widest, windows[band].width);

  if (widest > SCINT_WINDOW_WIDTH) {
    ScintBundle rest = bundle;
    bundle.n_views /= 2;
    rest.first_view += bundle.n_views;
    rest.n_views -= bundle.n_views;
    add_bundle(bundles, projection, bundle);
    add_bundle(bundles, projection, rest);
    return;
  }
  bundle.first_band = MIN(first, end);
  bundle.n_bands = end - bundle.first_band;
  bundle.first_window = (int)bundles->windows->len;
  g_array_append_vals(bundles->windows, windows + bundle.first_band, bundle.n_bands);
  g_array_append_val(bundles->bundles, bundle);
}

static int compare_work(const void *left, const void *right) {
  const ScintBundle *a = left, *b = right;
  return b->n_bands * b->n_views - a->n_bands * a->n_views;
}

ScintBundles scint_bundles_make(const ScintProjection *projection, int max_views) {
  ScintBundles bundles = {sort_views(projection), g_array_new(false, false, sizeof(ScintBundle)),
                          g_array_new(false, false, sizeof(ScintWindow))};
  for (int first = 0, count = 0; first < projection->n_views; first += count) {
    const ScintSortedView *views = &bundles.views[first];
    count = 1;
    while (count < MIN(max_views, projection->n_views - first) &&
           views[count].view.transposed == views->view.transposed &&
           views[count].reversed == views->reversed)
      count++;
    for (int bin = 0; bin < projection->n_bins; bin += SCINT_BUNDLE_BINS)
      add_bundle(&bundles, projection,
                 (ScintBundle){.first_view = first, .n_views = count, .first_bin = bin});
  }
  g_array_sort(bundles.bundles, compare_work);
  return bundles;
}

void scint_bundles_clear(ScintBundles *bundles) {
  g_free(bundles->views);
  g_array_unref(bundles->bundles);
  g_array_unref(bundles->windows);
}
