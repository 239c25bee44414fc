#include "core/extrema.h"

#include "core/luma.h"

typedef struct {
  ScintPlan base;
  ScintScaleSpace space; /* without its memory */
  ScintRangeRule rule;
} Plan;

typedef struct {
  ScintImage luma;
  ScintMeasurement measurement;
  ScintScaleSpace space;
  void *kernels;
} Detector;

static ScintGaussian gaussian(double sigma) {
  const int radius = (int)rint(8 * sigma + 1) / 2;
  const ScintGaussian blur = {radius, g_new(float, 2 * radius + 1)};
  double sum = 0;
  for (int k = -radius; k <= radius; k++)
    sum += exp(-k * k / (2 * sigma * sigma));
  for (int k = -radius; k <= radius; k++)
    blur.taps[k + radius] = (float)(exp(-k * k / (2 * sigma * sigma)) / sum);
  return blur;
}

static void plan_blurs(ScintScaleSpace *space, const ScintExtremaSettings *settings) {
  /* The camera is taken to have blurred by half a pixel already. */
  const double given = settings->upscale == SCINT_UPSCALE_NONE ? 0.5 : 1;
  const double sigma = settings->sigma, n = settings->layers;
  space->blurs[0] = gaussian(sqrt(fmax(sigma * sigma - given * given, 0.01)));
  for (int l = 1; l < settings->layers + 3; l++)
    space->blurs[l] = gaussian(sigma * exp2((l - 1) / n) * sqrt(exp2(2 / n) - 1));
}

static void plan_octaves(ScintPyramid *pyramid, const ScintFormat *in, int limit) {
  const int factor = pyramid->upscale == SCINT_UPSCALE_NONE ? 1 : 2;
  int width = in->width * factor, height = in->height * factor;
  size_t sites = 0;
  while (MIN(width, height) > 2 * SCINT_SIFT_BORDER && pyramid->n_octaves < limit) {
    const size_t pitch = scint_pitch_for(width * sizeof(float)) / sizeof(float);
    pyramid->octaves[pyramid->n_octaves++] = (ScintOctave){.level_size = pitch * height,
                                                           .pitch = (int)pitch,
                                                           .width = width,
                                                           .height = height,
                                                           .first_site = sites};
    sites += pitch * height * pyramid->layers;
    width /= 2;
    height /= 2;
  }
  pyramid->taken_words = sites / 32;
}

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintExtremaSettings *settings = data;
  ScintRangeSettings range = settings->range;
  if (base->in.sample == SCINT_U8) {
    range.low = scint_is_set(range.low) ? range.low : 0;
    range.high = scint_is_set(range.high) ? range.high : 255;
  }
  if (!scint_range_rule(&plan->rule, &range, SCINT_RANGE_FOR_DETECTION, (float)settings->invalid,
                        error))
    return false;

  plan->space.pyramid =
      (ScintPyramid){.layers = settings->layers,
                     .upscale = settings->upscale,
                     .sigma = (float)settings->sigma,
                     .contrast = (float)settings->contrast,
                     .edge = (float)settings->edge,
                     .threshold = (float)floor(0.5 * 255 * settings->contrast / settings->layers),
                     .invalid = (float)settings->invalid};
  plan_octaves(&plan->space.pyramid, &base->in,
               settings->octaves ? settings->octaves : SCINT_MAX_OCTAVES);
  plan_blurs(&plan->space, settings);
  plan->space.descriptors = settings->descriptors;
  plan->space.orientations = settings->orientations || settings->descriptors;
  /* Few sites are keypoints, so a small frame needs little room. */
  plan->space.max_points =
      (int)CLAMP(plan->space.pyramid.taken_words * 32, 1, (size_t)settings->max_points);
  base->passes_frame = true;
  base->reads_once = !scint_range_is_measured(&plan->rule);
  base->results_size = sizeof(ScintResultsHeader) +
                       (size_t)plan->space.max_points * scint_keypoint_size(&plan->space);
  return true;
}

static void clear_plan(ScintPlan *base) {
  ScintScaleSpace *space = &((Plan *)base)->space;
  for (size_t i = 0; i < G_N_ELEMENTS(space->blurs); i++)
    g_free(space->blurs[i].taps);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const Plan *plan = (const Plan *)base;
  Detector *detector = SCINT_WORKSPACE_NEW(workspace, Detector);
  detector->luma = scint_luma_prepare(workspace, &base->in);
  detector->measurement = scint_range_prepare(workspace, &plan->rule, &base->in);
  detector->space = plan->space;
  ScintPyramid *pyramid = &detector->space.pyramid;
  pyramid->range = detector->measurement.range;
  pyramid->taken = scint_workspace_alloc(workspace, pyramid->taken_words * sizeof(uint32_t));
  for (int o = 0; o < pyramid->n_octaves; o++)
    pyramid->octaves[o].levels = scint_workspace_alloc(
        workspace, pyramid->octaves[o].level_size * (pyramid->layers + 3) * sizeof(float));
  if (!workspace->queue->error)
    detector->kernels = workspace->backend->prepare_keypoints(workspace, &detector->space);
  return detector;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  Detector *detector = state;
  const ScintImage image = scint_luma(queue, &job->in, &detector->luma);
  scint_range_measure(queue, &detector->measurement, &image, true);
  queue->device.backend->find_keypoints(queue, detector->kernels, &image, job->results);
}

const ScintOperator scint_extrema_operator = {.plan_size = sizeof(Plan),
                                              .plan = make_plan,
                                              .clear_plan = clear_plan,
                                              .prepare = prepare,
                                              .run = run};
