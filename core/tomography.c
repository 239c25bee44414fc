#include "core/tomography.h"

#include "core/axis.h"
#include "core/fbp.h"
#include "core/iterative.h"
#include "core/luma.h"

typedef struct {
  ScintPlan base;
  ScintScan scan;
  ScintBackProjection back; /* with its views in host memory, and no other */
  ScintFilterSettings filter;
  ScintLopsided lopsided;
  ScintFan *fans;
  ScintIterationPlan iterative; /* of no iterations for FBP */
} Plan;

typedef struct {
  ScintBackProjection back;
  ScintImage luma;
  ScintFilter filter;
  ScintStep weighing; /* but for its input */
  ScintIterator *iterator;
} Reconstructor;

static bool check_settings(const ScintReconstructSettings *settings, GError **error) {
  const ScintGeometrySettings *geometry = &settings->geometry;
  if (scint_is_set(settings->max) && settings->max < settings->min)
    return SCINT_FAIL(error, SETTINGS, "max (%g) is below min (%g). Raise max or lower min.",
                      settings->max, settings->min);
  if (settings->transposed && geometry->beam != SCINT_PARALLEL_BEAM)
    return SCINT_FAIL(error, SETTINGS, "transposed is for parallel beams. Leave it unset.");
  if (settings->method != SCINT_SIRT && (settings->start_location || settings->mask_location))
    return SCINT_FAIL(
        error, SETTINGS,
        "start-location and mask-location are for SIRT. Set method=sirt, or leave them unset.");
  return !settings->finds_axis ||
         !(geometry->vectors_location || geometry->axis_corrections ||
           geometry->axis_corrections_location) ||
         SCINT_FAIL(error, SETTINGS,
                    "find-axis needs an axis that stands still. Leave unset the vectors and the "
                    "axis' corrections.");
}

static bool plan_scan(ScintScan *scan, ScintPlan *base, const ScintReconstructSettings *settings,
                      GError **error) {
  const int bins = base->in.width, views = base->in.height;
  ScintGeometrySettings geometry = settings->geometry;
  if ((geometry.bins && geometry.bins != bins) || (geometry.views && geometry.views != views))
    return SCINT_FAIL(error, SETTINGS,
                      "The sinogram has %d bins and %d views, but the geometry has others. Leave "
                      "bins and views unset, and do not crop or scale it.",
                      bins, views);
  geometry.bins = bins;
  geometry.views =
      geometry.angles || geometry.angles_location || geometry.vectors_location ? 0 : views;
  base->out.width = settings->slice_width ? settings->slice_width : bins;
  base->out.height = settings->slice_height ? settings->slice_height : base->out.width;
  return scint_scan_init(scan, &geometry, base->out.width, base->out.height, 0, error) &&
         (scan->n_views == views ||
          SCINT_FAIL(
              error, SETTINGS,
              "There are %d angles or vectors for a sinogram of %d views. Give one for each row.",
              scan->n_views, views));
}

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintReconstructSettings *settings = data;
  const ScintScan *scan = &plan->scan;
  const bool is_fbp = settings->method == SCINT_FBP;
  if (!check_settings(settings, error) || !plan_scan(&plan->scan, base, settings, error) ||
      (settings->finds_axis && !scint_axis_check(scan, error)))
    return false;
  plan->lopsided = scint_lopsided_of(scan, is_fbp ? scint_share_of_turn(scan) : 0);
  ScintBackView *views = g_new(ScintBackView, scan->n_views);
  plan->back =
      (ScintBackProjection){settings->transposed ? SCINT_BACK_TRANSPOSED
                            : !scan->divergent   ? SCINT_BACK_PARALLEL
                            : is_fbp             ? SCINT_BACK_FILTERED_FAN
                                                 : SCINT_BACK_FAN,
                            views,
                            .n_views = scan->n_views,
                            .bins = plan->lopsided.bins,
                            .relaxation = (float)settings->relaxation,
                            .min = (float)settings->min,
                            .max = scint_is_set(settings->max) ? (float)settings->max : INFINITY};
  const ScintCut cut = scint_middle_cut(scan, 0, 1);
  for (int v = 0; v < scan->n_views; v++) {
    const ScintView view = scint_widened_view(&plan->lopsided, scan->views[v]);
    views[v] = scint_back_view(scan, &view, &cut);
    views[v].gain *= is_fbp ? 1 : (float)(scan->spacing[0] * scan->spacing[0]);
    plan->back.bins_per_pixel =
        fmaxf(plan->back.bins_per_pixel, hypotf(views[v].bin[0], views[v].bin[1]));
  }
  plan->filter = settings->filter;
  base->reads_once = true;
  return is_fbp ? scint_fbp_weigh(scan, &plan->lopsided, views, &plan->fans, error)
                : scint_iterations_plan(&plan->iterative, settings, scan, &base->out, &plan->back,
                                        error);
}

const ScintScan *scint_reconstruct_scan(const ScintPlan *plan) {
  return &((const Plan *)plan)->scan;
}

static void clear_plan(ScintPlan *base) {
  Plan *plan = (Plan *)base;
  scint_scan_clear(&plan->scan);
  g_free((void *)plan->back.views);
  g_free(plan->fans);
  scint_iterations_clear(&plan->iterative);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const Plan *plan = (const Plan *)base;
  const int views = plan->back.n_views, bins = plan->back.bins;
  Reconstructor *r = SCINT_WORKSPACE_NEW(workspace, Reconstructor);
  r->back = plan->back;
  r->back.views = scint_workspace_upload(workspace, r->back.views, sizeof(ScintBackView) * views);
  r->back.segments =
      scint_workspace_alloc(workspace, sizeof(ScintSegment) * scint_segments_in_row(bins) * views);
  r->luma = scint_luma_prepare(workspace, &base->in);
  if (plan->iterative.iterations) {
    r->iterator = scint_iterations_prepare(&plan->iterative, workspace, &r->back);
    return r;
  }
  r->filter = scint_filter_prepare(workspace, &plan->filter, bins, views);
  r->weighing = (ScintStep){SCINT_WEIGH_RAYS, .first_bin = plan->lopsided.first_bin,
                            .to = scint_filter_rays(workspace, &r->filter)};
  if (plan->fans)
    r->weighing.fans = scint_workspace_upload(workspace, plan->fans, sizeof(ScintFan) * views);
  return r;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  Reconstructor *r = state;
  const ScintImage sinogram = scint_luma(queue, &job->in, &r->luma);
  r->back.to = scint_picture_plane(&job->out, 0);
  if (r->iterator) {
    scint_iterations_run(r->iterator, queue, &sinogram, &r->back.to);
    return;
  }
  r->weighing.from = sinogram;
  scint_take_step(queue, r->weighing);
  scint_filter_run(queue, &r->filter, &r->weighing.to);
  scint_back_project(queue, (ScintStep){SCINT_LAY_RAYS, .from = r->weighing.to}, &r->back);
}

const ScintOperator scint_reconstruct_operator = {.plan_size = sizeof(Plan),
                                                  .plan = make_plan,
                                                  .clear_plan = clear_plan,
                                                  .prepare = prepare,
                                                  .run = run};
