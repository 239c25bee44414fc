#include "core/threshold.h"

#include "core/level_math.h"
#include "core/luma.h"
#include "core/point_math.h"

typedef struct {
  ScintPlan base;
  int n_censuses;
  ScintCensus censuses[4];
  ScintPointwise comparison;
} Plan;

typedef struct {
  const Plan *plan;
  ScintImage luma;
  uint32_t *counts;
  ScintFindings *findings;
} Thresholder;

static void plan_censuses(Plan *plan, bool otsu, double sigma) {
  const bool is_float = scint_sample_is_float(plan->base.in.sample);
  plan->n_censuses = !is_float ? 1 : otsu ? 2 : 4;
  for (int i = 0; i < plan->n_censuses; i++) {
    const ScintCensusKind first = !is_float ? SCINT_COUNT_VALUES
                                  : otsu    ? SCINT_FIND_EXTREMES
                                            : SCINT_COUNT_HIGH_HALVES;
    plan->censuses[i] =
        (ScintCensus){.kind = first + i % 2, .of_deviations = i >= 2, .otsu = otsu, .sigma = sigma};
  }
}

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintThresholdSettings *settings = data;
  const bool fixed = settings->method == SCINT_LEVEL_AUTO ? scint_is_set(settings->value)
                                                          : settings->method == SCINT_LEVEL_FIXED;
  if (fixed && !scint_is_set(settings->value))
    return SCINT_FAIL(error, SETTINGS,
                      "method=fixed has no level. Set value, or choose another method.");
  plan->comparison =
      (ScintPointwise){.kind = settings->invert ? SCINT_POINT_NOT_ABOVE : SCINT_POINT_ABOVE,
                       .value = (float)settings->value};
  if (!fixed)
    plan_censuses(plan, settings->method == SCINT_LEVEL_OTSU, settings->sigma);
  base->reads_once = fixed;
  base->results_size = fixed ? 0 : sizeof(ScintResultsHeader);
  return true;
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Thresholder *thresholder = SCINT_WORKSPACE_NEW(workspace, Thresholder);
  thresholder->plan = (const Plan *)base;
  thresholder->luma = scint_luma_prepare(workspace, &base->in);
  if (thresholder->plan->n_censuses > 0) {
    thresholder->counts = scint_workspace_zeros(workspace, SCINT_MAX_BINS * sizeof(uint32_t));
    thresholder->findings = scint_workspace_upload(
        workspace, &(ScintFindings){.bounds = SCINT_NO_BOUNDS}, sizeof(ScintFindings));
  }
  return thresholder;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Thresholder *thresholder = state;
  const Plan *plan = thresholder->plan;
  ScintPointwise comparison = plan->comparison;
  comparison.from = scint_luma(queue, &job->in, &thresholder->luma);
  comparison.to = scint_picture_plane(&job->out, 0);
  comparison.level = job->results;
  for (int i = 0; i < plan->n_censuses; i++) {
    ScintCensus census = plan->censuses[i];
    census.image = comparison.from;
    census.counts = thresholder->counts;
    census.findings = thresholder->findings;
    census.result = job->results;
    queue->device.backend->take_census(queue, &census);
  }
  queue->device.backend->pointwise(queue, &comparison);
}

const ScintOperator scint_threshold_operator = {
    .plan_size = sizeof(Plan), .plan = make_plan, .prepare = prepare, .run = run};
