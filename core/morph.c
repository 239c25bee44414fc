#include "core/morph.h"

#include "core/footprint.h"
#include "core/luma.h"

/* One of the masks that take turns. Arrays of two are indexed by `dilate`. */
typedef struct {
  int passes; /* of each step */
  ScintFusion fusion;
  ScintDecomposition steps[2];
} Turn;

typedef struct {
  ScintPlan base;
  ScintMorphOp op;
  Turn *turns;
  int n_turns;
} Plan;

typedef struct {
  void *sweeps[2][SCINT_MAX_FOOTPRINTS];
} Sweepers;

typedef struct {
  const Plan *plan;
  Sweepers *sweepers; /* for each turn */
  ScintImage luma, between, spare, cores;
  ScintPicture channels_in, channels_out;
} Morph;

/* Without reflection, opening by a lopsided mask would shift the image. */
static bool reflects(const ScintMorphSettings *settings) {
  return settings->reflect == SCINT_REFLECT_AUTO ? scint_morph_is_chained(settings->op)
                                                 : settings->reflect == SCINT_REFLECT_ALWAYS;
}

static void plan_turn(Turn *turn, ScintMask *mask, const ScintMorphSettings *settings,
                      ScintSample sample) {
  turn->passes = scint_mask_absorb_iterations(mask, settings->iterations);
  turn->fusion.op = settings->op;
  turn->fusion.radius = turn->passes == 1 ? scint_fusion_radius(mask) : 0;
  for (int dilate = 0; dilate < 2; dilate++) {
    if (dilate && reflects(settings))
      scint_mask_reflect(mask);
    if (settings->op != (dilate ? SCINT_ERODE : SCINT_DILATE))
      turn->steps[dilate] = scint_decompose(mask, sample);
    turn->fusion.is_box |= turn->steps[dilate].parts[0].solid;
    if (turn->fusion.radius)
      turn->fusion.taps[dilate] = scint_fusion_taps(mask, turn->fusion.radius);
  }
}

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  Plan *plan = (Plan *)base;
  const ScintMorphSettings *settings = data;
  g_autoptr(GPtrArray) masks = scint_masks_new(&settings->mask, error);
  if (!masks)
    return false;
  plan->op = settings->op;
  plan->n_turns = (int)masks->len;
  plan->turns = g_new0(Turn, masks->len);
  for (int i = 0; i < plan->n_turns; i++)
    plan_turn(&plan->turns[i], masks->pdata[i], settings, base->in.sample);
  return true;
}

static void clear_plan(ScintPlan *base) {
  Plan *plan = (Plan *)base;
  for (int i = 0; i < 2 * plan->n_turns; i++)
    scint_decomposition_clear(&plan->turns[i / 2].steps[i % 2]);
  g_free(plan->turns);
}

static bool is_fused(const Turn *turn, const ScintBackend *backend, ScintSample sample) {
  return turn->fusion.radius && backend->fuses && backend->fuses(&turn->fusion, sample);
}

static ScintPicture planar_rgb(ScintWorkspace *workspace, const ScintFormat *in, int allocated) {
  ScintPicture picture = {.format = *in};
  picture.format.n_components = 3 + in->has_alpha;
  for (int c = 0; c < picture.format.n_components; c++) {
    picture.format.components[c] = (ScintComponent){.plane = c, .step = 1};
    if (c < allocated) {
      const ScintImage plane = scint_workspace_image(workspace, SCINT_U8, in->width, in->height);
      picture.planes.data[c] = plane.data;
      picture.planes.pitch[c] = plane.pitch;
    }
  }
  return picture;
}

static void prepare_channels(Morph *morph, ScintWorkspace *workspace, const ScintFormat *in) {
  morph->channels_in = planar_rgb(workspace, in, 4);
  morph->channels_out = planar_rgb(workspace, in, 3);
  /* Alpha is kept: its gradient would make an opaque frame invisible. */
  morph->channels_out.planes.data[3] = morph->channels_in.planes.data[3];
  morph->channels_out.planes.pitch[3] = morph->channels_in.planes.pitch[3];
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const Plan *plan = (const Plan *)base;
  const ScintFormat *in = &base->in;
  Morph *morph = SCINT_WORKSPACE_NEW(workspace, Morph);
  morph->plan = plan;
  morph->sweepers = scint_workspace_adopt(workspace, g_new0(Sweepers, plan->n_turns), g_free);
  int core_width = 0, core_height = 0, most_passes = 0;
  for (int i = 0; i < 2 * plan->n_turns; i++) {
    const Turn *turn = &plan->turns[i / 2];
    const ScintDecomposition *step = &turn->steps[i % 2];
    if (is_fused(turn, workspace->backend, in->sample))
      continue;
    most_passes = MAX(most_passes, turn->passes);
    for (int k = 0; k < step->count; k++)
      morph->sweepers[i / 2].sweeps[i % 2][k] =
          workspace->backend->prepare_sweep(workspace, &step->parts[k], in->sample);
    if (step->has_core) {
      core_width = MAX(core_width, step->parts[0].box.width);
      core_height = MAX(core_height, step->parts[0].box.height);
    }
  }
  if (core_width)
    morph->cores = scint_workspace_image(workspace, in->sample, in->width + core_width - 1,
                                         in->height + core_height - 1);
  if (most_passes > 0 && plan->op > SCINT_DILATE)
    morph->between = scint_workspace_image(workspace, in->sample, in->width, in->height);
  if (most_passes > 1)
    morph->spare = scint_workspace_image(workspace, in->sample, in->width, in->height);
  if (in->model == SCINT_RGB)
    prepare_channels(morph, workspace, in);
  else
    morph->luma = scint_luma_prepare(workspace, in);
  return morph;
}

typedef struct {
  const Morph *morph;
  const Turn *turn;
  const Sweepers *sweepers;
  ScintQueue *queue;
} Frame;

static void apply_mask(const Frame *frame, ScintSweep sweep) {
  const ScintDecomposition *step = &frame->turn->steps[sweep.dilate];
  void *const *sweeps = frame->sweepers->sweeps[sweep.dilate];
  const ScintBackend *backend = frame->queue->device.backend;
  if (step->has_core) {
    sweep.cores = frame->morph->cores;
    sweep.cores.width = sweep.from.width + step->parts[0].box.width - 1;
    sweep.cores.height = sweep.from.height + step->parts[0].box.height - 1;
    backend->sweep(frame->queue, sweeps[0],
                   &(ScintSweep){.dilate = sweep.dilate, .from = sweep.from, .to = sweep.cores});
  }
  const ScintSubtraction subtraction = sweep.subtraction;
  for (int i = step->has_core; i < step->count; i++) {
    sweep.merge = i > step->has_core;
    sweep.subtraction = i == step->count - 1 ? subtraction : SCINT_KEEP_RESULT;
    backend->sweep(frame->queue, sweeps[i], &sweep);
  }
}

/* Passes go to and fro between the sweep's output and the spare image, and end in the former. */
static void repeat_mask(const Frame *frame, ScintSweep last) {
  for (int left = frame->turn->passes - 1; left > 0; left--) {
    const ScintImage to = left % 2 ? frame->morph->spare : last.to;
    apply_mask(frame, (ScintSweep){.dilate = last.dilate, .from = last.from, .to = to});
    last.from = to;
  }
  apply_mask(frame, last);
}

static void filter(const Frame *frame, ScintImage from, ScintImage to) {
  const ScintBackend *backend = frame->queue->device.backend;
  if (is_fused(frame->turn, backend, from.sample)) {
    backend->morph_fused(frame->queue, &frame->turn->fusion, &from, &to);
    return;
  }
  const ScintMorphOp op = frame->morph->plan->op;
  const ScintImage between = frame->morph->between;
  const bool dilate_first = scint_morph_dilates_first(op), single = op <= SCINT_DILATE;
  repeat_mask(frame,
              (ScintSweep){.dilate = dilate_first, .from = from, .to = single ? to : between});
  if (!single)
    repeat_mask(frame, (ScintSweep){.dilate = !dilate_first,
                                    .from = op == SCINT_GRADIENT ? from : between,
                                    .to = to,
                                    .subtraction = scint_morph_subtraction(op),
                                    .other = op == SCINT_GRADIENT ? between : from});
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  const Morph *morph = state;
  const uint64_t turn = job->index % morph->plan->n_turns;
  const Frame frame = {morph, &morph->plan->turns[turn], &morph->sweepers[turn], queue};
  if (job->in.format.model != SCINT_RGB) {
    filter(&frame, scint_luma(queue, &job->in, &morph->luma), scint_picture_plane(&job->out, 0));
    return;
  }
  scint_colour_copy(queue, &job->in, &morph->channels_in, NULL);
  for (int c = 0; c < 3; c++)
    filter(&frame, scint_picture_plane(&morph->channels_in, c),
           scint_picture_plane(&morph->channels_out, c));
  scint_colour_copy(queue, &morph->channels_out, &job->out, NULL);
}

const ScintOperator scint_morph_operator = {.plan_size = sizeof(Plan),
                                            .plan = make_plan,
                                            .clear_plan = clear_plan,
                                            .prepare = prepare,
                                            .run = run};
