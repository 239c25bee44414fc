#include "core/dart.h"

#include "core/luma.h"

typedef struct {
  ScintPlan base;
  ScintStencil stencil;
} Plan;

typedef struct {
  ScintImage luma;
  ScintStencil stencil;
} Dart;

static bool plan_mask(ScintPlan *base, const void *settings, GError **error) {
  ScintStencil *stencil = &((Plan *)base)->stencil;
  *stencil = *(const ScintStencil *)settings;
  stencil->kind = SCINT_DART_MASK;
  return scint_check_connectivity(stencil->connectivity, error);
}

static bool plan_smoothing(ScintPlan *base, const void *data, GError **) {
  const ScintSmoothSettings *settings = data;
  ((Plan *)base)->stencil = (ScintStencil){.kind = SCINT_DART_SMOOTH,
                                           .border = settings->border,
                                           .radius = settings->radius,
                                           .connectivity = 8,
                                           .weight = (float)settings->weight};
  return true;
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Dart *dart = SCINT_WORKSPACE_NEW(workspace, Dart);
  dart->luma = scint_luma_prepare(workspace, &base->in);
  dart->stencil = ((const Plan *)base)->stencil;
  if (dart->stencil.radius > 1)
    dart->stencil.along_rows =
        scint_workspace_image(workspace, SCINT_F32, base->in.width, base->in.height);
  return dart;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  Dart *dart = state;
  dart->stencil.from = scint_luma(queue, &job->in, &dart->luma);
  dart->stencil.to = scint_picture_plane(&job->out, 0);
  queue->device.backend->stencil(queue, &dart->stencil);
}

const ScintOperator scint_dart_mask_operator = {
    .plan_size = sizeof(Plan), .plan = plan_mask, .prepare = prepare, .run = run};
const ScintOperator scint_dart_smooth_operator = {
    .plan_size = sizeof(Plan), .plan = plan_smoothing, .prepare = prepare, .run = run};
