#include "core/project.h"

#include "core/luma.h"

typedef struct {
  ScintPlan base;
  ScintProjection projection;
} Plan;

typedef struct {
  ScintImage luma;
  void *kernels;
} Projector;

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  const ScintProjectSettings *settings = data;
  ScintProjection *projection = &((Plan *)base)->projection;
  if (!scint_projection_init(projection, &settings->geometry, base->in.width, base->in.height,
                             error))
    return false;
  if (settings->normalize)
    for (int v = 0; v < projection->n_views; v++)
      projection->views[v].weight *= (float)(G_PI / (2 * projection->n_views));
  base->reads_once = true;
  base->out.width = projection->n_bins;
  base->out.height = projection->n_views;
  return true;
}

static void clear_plan(ScintPlan *base) {
  g_free(((Plan *)base)->projection.views);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Projector *projector = SCINT_WORKSPACE_NEW(workspace, Projector);
  projector->luma = scint_luma_prepare(workspace, &base->in);
  projector->kernels =
      workspace->backend->prepare_projection(workspace, &((const Plan *)base)->projection);
  return projector;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Projector *projector = state;
  const ScintImage image = scint_luma(queue, &job->in, &projector->luma);
  const ScintImage sinogram = scint_picture_plane(&job->out, 0);
  queue->device.backend->project(queue, projector->kernels, &image, &sinogram);
}

const ScintOperator scint_project_operator = {.plan_size = sizeof(Plan),
                                              .plan = make_plan,
                                              .clear_plan = clear_plan,
                                              .prepare = prepare,
                                              .run = run};
