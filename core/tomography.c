#include "core/tomography.h"

#include "core/fft.h"
#include "core/luma.h"
#include "core/numbers.h"
#include "core/roi.h"
#include "core/sheets.h"
#include "core/stencil_math.h"

enum { USUAL_ITERATIONS = 100, USUAL_ROUNDS = 20, ITERATIONS_IN_ROUND = 5 };
#define DART_SMOOTHING 0.1f

typedef struct {
  ScintPlan base;
  ScintReconstructMethod method;
  int iterations;
  ScintBackProjection back; /* with its views in host memory, and no other */
  float *response, *ray_weights;
  ScintProjection projection;
  ScintStep dart;
  ScintPlan *roi;
} Plan;

typedef struct {
  const Plan *plan;
  ScintBackProjection back;
  ScintSegment *segments;
  ScintImage luma, rays; /* the sinogram as floats; for FBP, padded */
  ScintImage response, ray_weights, spectrum;
  void *forward, *inverse;
  ScintImage projected, lengths, totals, mask, spare;
  void *projector, *roi;
} Reconstructor;

static int compare_levels(const void *left, const void *right) {
  const float a = *(const float *)left, b = *(const float *)right;
  return (a > b) - (a < b);
}

static bool plan_dart(Plan *plan, const ScintReconstructSettings *settings, GError **error) {
  g_autoptr(GArray) levels = scint_numbers_read("levels", settings->levels, NULL, error);
  if (!levels)
    return false;
  if (levels->len < 2 || levels->len > SCINT_MAX_LEVELS)
    return SCINT_FAIL(
        error, SETTINGS,
        "method=dart has %u levels. Set levels to between 2 and %d greys, as in levels=0,1.",
        levels->len, SCINT_MAX_LEVELS);
  plan->dart = (ScintStep){.n_levels = (int)levels->len, .seed = settings->seed};
  for (guint i = 0; i < levels->len; i++)
    plan->dart.levels[i] = (float)g_array_index(levels, double, i);
  qsort(plan->dart.levels, levels->len, sizeof(float), compare_levels);
  plan->back.min = scint_is_set(settings->min) ? plan->back.min : fminf(plan->dart.levels[0], 0);
  plan->roi = g_malloc0(scint_roi_operator.plan_size);
  plan->roi->in = plan->roi->out = plan->base.out;
  return scint_roi_operator.plan(plan->roi, &(ScintRoiSettings){0}, error);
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
  g_auto(ScintScan) scan = {0};
  if (scint_is_set(settings->max) && settings->max < settings->min)
    return SCINT_FAIL(error, SETTINGS, "max (%g) is below min (%g). Raise max or lower min.",
                      settings->max, settings->min);
  if (!plan_scan(&scan, base, settings, error))
    return false;
  ScintBackView *views = scint_back_views(&scan);
  plan->method = settings->method;
  plan->iterations = settings->iterations         ? settings->iterations
                     : plan->method == SCINT_DART ? USUAL_ROUNDS
                                                  : USUAL_ITERATIONS;
  plan->back =
      (ScintBackProjection){views,
                            .n_views = scan.n_views,
                            .bins = scan.bins,
                            .power = scan.divergent * (plan->method == SCINT_FBP ? 2 : 1),
                            .relaxation = (float)settings->relaxation,
                            .min = (float)settings->min,
                            .max = scint_is_set(settings->max) ? (float)settings->max : INFINITY};
  base->reads_once = true;
  if (plan->method == SCINT_FBP) {
    plan->response =
        scint_filter_response(scint_filter_length(scan.bins), settings->filter, settings->cutoff);
    return scint_fbp_weigh(&scan, views, &plan->ray_weights, error);
  }
  plan->projection = scint_projection_make(&scan, 1);
  return plan->method == SCINT_SIRT || plan_dart(plan, settings, error);
}

static void clear_plan(ScintPlan *base) {
  Plan *plan = (Plan *)base;
  g_free((void *)plan->back.views);
  g_free(plan->response);
  g_free(plan->ray_weights);
  scint_projection_clear(&plan->projection);
  if (plan->roi)
    scint_roi_operator.clear_plan(plan->roi);
  g_free(plan->roi);
}

/* Unpadded; with no values, undefined. */
static ScintImage table_of(ScintWorkspace *workspace, const float *values, int width, int height) {
  const size_t pitch = sizeof(float) * width;
  return (ScintImage){values ? scint_workspace_upload(workspace, values, pitch * height)
                             : scint_workspace_alloc(workspace, pitch * height),
                      (ptrdiff_t)pitch, width, height, SCINT_F32};
}

static void prepare_fbp(Reconstructor *r, ScintWorkspace *workspace) {
  const int views = r->back.n_views, length = scint_filter_length(r->back.bins);
  r->rays = table_of(workspace, NULL, length, views);
  r->spectrum = table_of(workspace, NULL, length + 2, views);
  r->response = table_of(workspace, r->plan->response, length / 2 + 1, 1);
  if (r->plan->ray_weights)
    r->ray_weights = table_of(workspace, r->plan->ray_weights, r->back.bins, views);
  r->forward = workspace->backend->prepare_fft(workspace,
                                               &(ScintFft){SCINT_FFT_FORWARD_ROWS, length, views});
  r->inverse = workspace->backend->prepare_fft(workspace,
                                               &(ScintFft){SCINT_FFT_INVERSE_ROWS, length, views});
}

static void take_step(ScintQueue *queue, ScintStep step) {
  step.width = step.to.width;
  step.height = step.to.height;
  queue->device.backend->take_step(queue, &step);
}

static void back_project(const Reconstructor *r, ScintQueue *queue, ScintStepKind laying,
                         const ScintBackProjection *back) {
  queue->device.backend->take_step(queue, &(ScintStep){laying, scint_segments_in_row(back->bins),
                                                       back->n_views, r->rays, r->projected,
                                                       r->lengths, .segments = r->segments});
  queue->device.backend->back_project(queue, back);
}

static void prepare_iterations(Reconstructor *r, ScintWorkspace *workspace) {
  const ScintFormat *in = &r->plan->base.in, *out = &r->plan->base.out;
  r->rays = scint_workspace_image(workspace, SCINT_F32, in->width, in->height);
  r->projected = scint_workspace_image(workspace, SCINT_F32, in->width, in->height);
  r->lengths = scint_workspace_image(workspace, SCINT_F32, in->width, in->height);
  r->totals = scint_workspace_image(workspace, SCINT_F32, out->width, out->height);
  r->mask = scint_workspace_image(workspace, SCINT_U8, out->width, out->height);
  r->projector = workspace->backend->prepare_projection(workspace, &r->plan->projection);
  if (r->plan->roi) {
    r->spare = scint_workspace_image(workspace, SCINT_F32, out->width, out->height);
    r->roi = scint_roi_operator.prepare(r->plan->roi, workspace);
  }
  ScintBackProjection of_ones = r->back;
  of_ones.to = r->totals;
  of_ones.min = -INFINITY;
  of_ones.max = INFINITY;
  if (!workspace->queue->error)
    back_project(r, workspace->queue, SCINT_LAY_ONES, &of_ones);
  r->back.totals = r->totals;
  r->back.mask = r->mask;
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Reconstructor *r = SCINT_WORKSPACE_NEW(workspace, Reconstructor);
  r->plan = (const Plan *)base;
  r->back = r->plan->back;
  r->back.views =
      scint_workspace_upload(workspace, r->back.views, sizeof(ScintBackView) * r->back.n_views);
  r->back.segments = r->segments = scint_workspace_alloc(
      workspace, sizeof(ScintSegment) * scint_segments_in_row(r->back.bins) * r->back.n_views);
  r->luma = scint_luma_prepare(workspace, &base->in);
  (r->plan->method == SCINT_FBP ? prepare_fbp : prepare_iterations)(r, workspace);
  return r;
}

static void run_fbp(const Reconstructor *r, ScintQueue *queue) {
  queue->device.backend->fft(queue, r->forward, r->rays.data, r->spectrum.data);
  take_step(queue, (ScintStep){SCINT_FILTER_RAYS, .second = r->response, .to = r->spectrum});
  queue->device.backend->fft(queue, r->inverse, r->spectrum.data, r->rays.data);
  back_project(r, queue, SCINT_LAY_RAYS, &r->back);
}

/* The fixed pixels are projected with the free ones, which takes their share from the sinogram. */
static void run_sirt(const Reconstructor *r, ScintQueue *queue, int iterations) {
  queue->device.backend->project(queue, r->projector, &r->mask, &r->lengths);
  for (int i = 0; i < iterations && !queue->error; i++) {
    queue->device.backend->project(queue, r->projector, &r->back.to, &r->projected);
    back_project(r, queue, SCINT_LAY_RESIDUALS, &r->back);
  }
}

static void keep_circle(const Reconstructor *r, ScintQueue *queue, const ScintImage *to) {
  scint_roi_operator.run(
      r->roi, queue,
      &(ScintJob){.in = scint_image_picture(&r->back.to), .out = scint_image_picture(to)});
}

static void segment(const Reconstructor *r, ScintQueue *queue, const ScintImage *to) {
  ScintStep step = r->plan->dart;
  step.kind = SCINT_SEGMENT_PIXELS;
  step.from = r->back.to;
  step.to = *to;
  take_step(queue, step);
}

static void run_dart(const Reconstructor *r, ScintQueue *queue) {
  const ScintImage slice = r->back.to;
  run_sirt(r, queue, USUAL_ITERATIONS);
  keep_circle(r, queue, &slice);
  for (int round = 0; round < r->plan->iterations && !queue->error; round++) {
    segment(r, queue, &r->spare);
    queue->device.backend->stencil(queue, &(ScintStencil){SCINT_DART_MASK, .radius = 1,
                                                          .connectivity = 8, .threshold = 1,
                                                          .from = r->spare, .to = r->mask});
    take_step(queue,
              (ScintStep){SCINT_FREE_PIXELS, .from = r->spare, .second = r->mask, .to = slice,
                          .seed = scint_scramble(scint_scramble(r->plan->dart.seed) + round)});
    run_sirt(r, queue, ITERATIONS_IN_ROUND);
    keep_circle(r, queue, &r->spare);
    queue->device.backend->stencil(
        queue, &(ScintStencil){SCINT_DART_SMOOTH, .radius = 1, .connectivity = 8,
                               .weight = DART_SMOOTHING, .from = r->spare, .to = slice});
  }
  segment(r, queue, &slice);
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  Reconstructor *r = state;
  r->back.to = scint_picture_plane(&job->out, 0);
  take_step(queue, (ScintStep){SCINT_WEIGH_RAYS, .from = scint_luma(queue, &job->in, &r->luma),
                               .second = r->ray_weights, .to = r->rays});
  if (r->plan->method == SCINT_FBP) {
    run_fbp(r, queue);
    return;
  }
  take_step(queue, (ScintStep){SCINT_FREE_ALL, .second = r->mask, .to = r->back.to});
  if (r->plan->method == SCINT_SIRT)
    run_sirt(r, queue, r->plan->iterations);
  else
    run_dart(r, queue);
}

const ScintOperator scint_reconstruct_operator = {.plan_size = sizeof(Plan),
                                                  .plan = make_plan,
                                                  .clear_plan = clear_plan,
                                                  .prepare = prepare,
                                                  .run = run};
