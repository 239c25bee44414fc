#include "core/overlay.h"

#include "core/draw_math.h"

typedef struct {
  ScintConvertPlan convert;
  ScintDrawing style;
} Plan;

typedef struct {
  const Plan *plan;
  void *converter;
} Overlay;

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintOverlaySettings *settings = data;
  if (!scint_convert_operator.plan(base, &settings->convert, error))
    return false;
  base->passes_frame = false;
  base->results_size = 0;
  const guint rgb = settings->keypoint_colour;
  const ScintColourMatrix matrix =
      scint_colour_matrix(&(ScintFormat){.model = SCINT_RGB}, &base->out);
  memcpy(plan->style.ink, (int[]){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255},
         sizeof plan->style.ink);
  scint_apply_matrix(&matrix, plan->style.ink);
  plan->style.line_width = (float)settings->line_width;
  return true;
}

static void *prepare(const ScintPlan *plan, ScintWorkspace *workspace) {
  Overlay *overlay = SCINT_WORKSPACE_NEW(workspace, Overlay);
  overlay->plan = (const Plan *)plan;
  overlay->converter = scint_convert_operator.prepare(plan, workspace);
  return overlay;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Overlay *overlay = state;
  scint_convert_operator.run(overlay->converter, queue, job);
  if (!job->keypoints)
    return;
  ScintDrawing drawing = overlay->plan->style;
  drawing.canvas = job->out;
  drawing.keypoints = job->keypoints;
  drawing.capacity = (job->keypoints_size - sizeof(ScintResultsHeader)) / sizeof(ScintKeypoint);
  queue->device.backend->draw_keypoints(queue, &drawing);
}

const ScintOperator scint_overlay_operator = {
    .plan_size = sizeof(Plan), .plan = make_plan, .prepare = prepare, .run = run};
