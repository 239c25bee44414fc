#include "core/morph.h"

#include "core/footprint.h"
#include "core/luma.h"

/* Arrays of two are indexed by `dilate`. */
typedef struct {
  ScintPlan base;
  ScintMorphOp op;
  int n_footprints[2];
  ScintFootprint footprints[2][SCINT_MAX_FOOTPRINTS];
} Plan;

typedef struct {
  const Plan *plan;
  void *sweeps[2][SCINT_MAX_FOOTPRINTS];
  ScintImage channel_in, between, channel_out;
} Morph;

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintMorphSettings *settings = data;
  g_autofree ScintMask *mask = scint_mask_new(&settings->mask, error);
  if (!mask)
    return false;
  plan->op = settings->op;
  if (plan->op != SCINT_DILATE)
    plan->n_footprints[0] = scint_footprints_init(plan->footprints[0], mask, base->in.sample);

  /* Without reflection, opening by a lopsided mask would shift the image. */
  const bool chained = plan->op != SCINT_DILATE && plan->op != SCINT_GRADIENT;
  if (settings->reflect == SCINT_REFLECT_AUTO ? chained : settings->reflect == SCINT_REFLECT_ALWAYS)
    scint_mask_reflect(mask);
  if (plan->op != SCINT_ERODE)
    plan->n_footprints[1] = scint_footprints_init(plan->footprints[1], mask, base->in.sample);
  return true;
}

static void clear_plan(ScintPlan *base) {
  Plan *plan = (Plan *)base;
  for (int dilate = 0; dilate < 2; dilate++)
    for (int i = 0; i < plan->n_footprints[dilate]; i++)
      scint_footprint_clear(&plan->footprints[dilate][i]);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const Plan *plan = (const Plan *)base;
  const ScintFormat *in = &base->in;
  Morph *morph = SCINT_WORKSPACE_NEW(workspace, Morph);
  morph->plan = plan;
  for (int dilate = 0; dilate < 2; dilate++)
    for (int i = 0; i < plan->n_footprints[dilate]; i++)
      morph->sweeps[dilate][i] =
          workspace->backend->prepare_sweep(workspace, &plan->footprints[dilate][i], in->sample);
  morph->channel_in = scint_luma_prepare(workspace, in);
  if (plan->op > SCINT_DILATE)
    morph->between = scint_workspace_image(workspace, in->sample, in->width, in->height);
  if (in->model == SCINT_RGB)
    morph->channel_out = scint_workspace_image(workspace, in->sample, in->width, in->height);
  return morph;
}

static void apply_mask(const Morph *morph, ScintQueue *queue, ScintSweep sweep) {
  const int count = morph->plan->n_footprints[sweep.dilate];
  const ScintSubtraction subtraction = sweep.subtraction;
  for (int i = 0; i < count; i++) {
    sweep.merge = i > 0;
    sweep.subtraction = i == count - 1 ? subtraction : SCINT_KEEP_RESULT;
    queue->device.backend->sweep(queue, morph->sweeps[sweep.dilate][i], &sweep);
  }
}

static void filter(const Morph *morph, ScintQueue *queue, ScintImage from, ScintImage to) {
  const ScintMorphOp op = morph->plan->op;
  const bool dilate_first = op == SCINT_DILATE || op == SCINT_CLOSE || op == SCINT_BLACKHAT;
  const bool single = op <= SCINT_DILATE;
  apply_mask(
      morph, queue,
      (ScintSweep){.dilate = dilate_first, .from = from, .to = single ? to : morph->between});
  if (single)
    return;

  ScintSweep second = {.dilate = !dilate_first, .from = morph->between, .to = to, .other = from};
  if (op == SCINT_GRADIENT) {
    second.from = from;
    second.other = morph->between;
  }
  if (op >= SCINT_GRADIENT)
    second.subtraction = op == SCINT_TOPHAT ? SCINT_OTHER_MINUS_RESULT : SCINT_RESULT_MINUS_OTHER;
  apply_mask(morph, queue, second);
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Morph *morph = state;
  if (job->in.format.model != SCINT_RGB) {
    filter(morph, queue, scint_luma(queue, &job->in, &morph->channel_in),
           scint_picture_plane(&job->out));
    return;
  }
  const ScintPicture channel_in = scint_image_picture(&morph->channel_in);
  const ScintPicture channel_out = scint_image_picture(&morph->channel_out);
  for (int c = 0; c < 3; c++) {
    scint_component_copy(queue, &job->in, c, &channel_in, 0);
    filter(morph, queue, morph->channel_in, morph->channel_out);
    scint_component_copy(queue, &channel_out, 0, &job->out, c);
  }
  /* Alpha is kept: its gradient would make an opaque frame invisible. */
  if (job->in.format.n_components == 4)
    scint_component_copy(queue, &job->in, 3, &job->out, 3);
}

const ScintOperator scint_morph_operator = {.plan_size = sizeof(Plan),
                                            .plan = make_plan,
                                            .clear_plan = clear_plan,
                                            .prepare = prepare,
                                            .run = run};
