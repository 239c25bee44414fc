#include "core/overlay.h"

#include "core/draw_math.h"

typedef struct {
  ScintConvertPlan convert;
  ScintDrawing styles[SCINT_LIST_KINDS];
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
  const ScintColourMatrix matrix =
      scint_colour_matrix(&(ScintFormat){.model = SCINT_RGB}, &base->out);
  for (ScintKind kind = 0; kind < SCINT_LIST_KINDS; kind++) {
    const int rgb = (int)(settings->colours[kind] & 0xffffff);
    plan->styles[kind] = (ScintDrawing){.kind = kind,
                                        .ink = {rgb >> 16, rgb >> 8 & 255, rgb & 255, 255},
                                        .line_width = (float)settings->line_width};
    scint_apply_matrix(&matrix, plan->styles[kind].ink);
  }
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
  for (ScintKind kind = 0; kind < SCINT_LIST_KINDS; kind++) {
    ScintDrawing drawing = overlay->plan->styles[kind];
    drawing.canvas = job->out;
    drawing.results = job->lists[kind];
    if (drawing.results.header)
      queue->device.backend->draw(queue, &drawing);
  }
}

const ScintOperator scint_overlay_operator = {
    .plan_size = sizeof(Plan), .plan = make_plan, .prepare = prepare, .run = run};
