#include "core/blobs.h"

#include "core/blob_math.h"
#include "core/luma.h"

typedef struct {
  ScintPlan base;
  ScintBlobSearch search; /* without its memory */
} Plan;

typedef struct {
  ScintImage luma;
  ScintBlobSearch search;
  void *kernels;
} Finder;

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  const ScintBlobsSettings *settings = data;
  if (settings->max_area && settings->max_area < settings->min_area)
    return SCINT_FAIL(
        error, SETTINGS,
        "max-area (%d) is below min-area (%d). Raise it, or set it to 0 for any size.",
        settings->max_area, settings->min_area);
  const int max_blobs = MIN(settings->max_blobs, scint_div_up(base->in.width, 2) * base->in.height);
  ((Plan *)base)->search =
      (ScintBlobSearch){.forest.diagonals = settings->connectivity == 8,
                        .width = base->in.width,
                        .min_area = MAX(settings->min_area, 1),
                        .max_area = settings->max_area ? settings->max_area : G_MAXINT,
                        .max_blobs = max_blobs};
  base->passes_frame = base->reads_once = true;
  base->results_size = sizeof(ScintResultsHeader) + max_blobs * sizeof(ScintBlob);
  return scint_check_connectivity(settings->connectivity, error);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Finder *finder = SCINT_WORKSPACE_NEW(workspace, Finder);
  ScintBlobSearch *search = &finder->search;
  finder->luma = scint_luma_prepare(workspace, &base->in);
  *search = ((const Plan *)base)->search;
  search->forest =
      scint_forest_prepare(workspace, base->in.width, base->in.height, search->forest.diagonals);
  search->tallies =
      scint_workspace_alloc(workspace, sizeof(uint32_t) * scint_forest_slots(&search->forest));
  search->moments = scint_workspace_alloc(workspace, sizeof(ScintMoments) * search->max_blobs);
  finder->kernels = workspace->backend->prepare_blobs(workspace, search);
  return finder;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Finder *finder = state;
  const ScintImage image = scint_luma(queue, &job->in, &finder->luma);
  queue->device.backend->find_blobs(queue, finder->kernels, &image, job->results);
}

const ScintOperator scint_blobs_operator = {
    .plan_size = sizeof(Plan), .plan = make_plan, .prepare = prepare, .run = run};
