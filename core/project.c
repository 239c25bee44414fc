#include "core/project.h"

#include "core/fourier.h"
#include "core/luma.h"
#include "core/sheets.h"

typedef struct {
  ScintPlan base;
  ScintProjectMethod method;
  ScintProjection projection;
  ScintFourier fourier;
} Plan;

typedef struct {
  ScintProjectMethod method;
  ScintImage luma;
  void *kernels;
} Projector;

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintProjectSettings *settings = data;
  g_auto(ScintScan) scan = {};
  if (!scint_scan_init(&scan, &settings->geometry, base->in.width, base->in.height, 0, error))
    return false;
  const double gain = settings->normalize ? G_PI / (2 * scan.n_views) : 1;
  base->reads_once = true;
  base->out.width = scan.bins;
  base->out.height = scan.n_views;
  plan->method = settings->method;
  if (plan->method == SCINT_BY_FOURIER)
    return scint_fourier_plan(&plan->fourier, &scan, gain, error);
  plan->projection = scint_projection_make(&scan, gain);
  return true;
}

static void clear_plan(ScintPlan *base) {
  scint_projection_clear(&((Plan *)base)->projection);
  scint_fourier_clear(&((Plan *)base)->fourier);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const Plan *plan = (const Plan *)base;
  Projector *projector = SCINT_WORKSPACE_NEW(workspace, Projector);
  projector->method = plan->method;
  projector->luma = scint_luma_prepare(workspace, &base->in);
  projector->kernels = plan->method == SCINT_BY_FOURIER
                           ? scint_fourier_prepare(&plan->fourier, workspace)
                           : workspace->backend->prepare_projection(workspace, &plan->projection);
  return projector;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Projector *projector = state;
  const ScintImage image = scint_luma(queue, &job->in, &projector->luma);
  const ScintImage sinogram = scint_picture_plane(&job->out, 0);
  if (projector->method == SCINT_BY_FOURIER)
    scint_fourier_project(projector->kernels, queue, &image, &sinogram);
  else
    queue->device.backend->project(queue, projector->kernels, &image, &sinogram);
}

const ScintOperator scint_project_operator = {.plan_size = sizeof(Plan),
                                              .plan = make_plan,
                                              .clear_plan = clear_plan,
                                              .prepare = prepare,
                                              .run = run};
