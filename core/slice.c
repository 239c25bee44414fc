#include "core/luma.h"
#include "core/slice_plan.h"
#include "core/turning.h"

/* Fewer views than this in a slice suggest that they are out of order. */
constexpr int FEWEST_VIEWS = 8;

typedef struct {
  int layer;      /* -1: none yet */
  double radians; /* that its views stand for */
  bool was_kept;  /* when the last pass came with holes */
} Sector;

/* How far the stream has got. */
typedef struct {
  ScintTurning turning;
  ScintStation stations[2];
  double start;    /* of a short scan, in degrees */
  uint32_t filled; /* a bit for each layer that holds a sector */
  Sector open;     /* takes new views */
  Sector sectors[32];
  bool is_started, is_settled, was_warned_of_order;
  int unshown;       /* views since the last slice */
  int lost;          /* views that are not reported yet */
  double quiet_from; /* where the last loss was reported; NaN: nowhere */
} Progress;

typedef struct {
  const ScintSlicePlan *plan;
  ScintQueue *queue;
  ScintImage luma;
  ScintFilter filter;
  ScintImage filtered[2]; /* the last two projections */
  ScintImage layers;      /* of the output's size, one below another */
  ScintImage settled;     /* the sum of the filled layers */
  Progress now;
  bool takes_view; /* in the next job */
} Slicer;

static void restart(void *state) {
  Slicer *s = state;
  s->now = (Progress){{.period = s->plan->period, .sectors = s->plan->sectors}, .quiet_from = NAN};
  for (int i = 0; i < s->plan->sectors; i++)
    s->now.sectors[i].layer = -1;
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  const ScintSlicePlan *plan = (const ScintSlicePlan *)base;
  Slicer *s = SCINT_WORKSPACE_NEW(workspace, Slicer);
  s->plan = plan;
  s->queue = workspace->queue;
  s->luma = scint_luma_prepare(workspace, &base->in);
  s->filter = scint_filter_prepare(workspace, &plan->filter, plan->lopsided.bins,
                                   plan->rows.last + 1 - plan->rows.first);
  for (int i = 0; i < 2; i++)
    s->filtered[i] = scint_filter_rays(workspace, &s->filter);
  s->layers = scint_workspace_image(workspace, SCINT_F32, base->out.width,
                                    (plan->sectors + 1) * base->out.height);
  s->settled = scint_workspace_image(workspace, SCINT_F32, base->out.width, base->out.height);
  restart(s);
  return s;
}

static void clear_layer(const Slicer *s, int layer) {
  s->queue->device.backend->zero(s->queue, scint_image_row(&s->layers, layer * s->settled.height),
                                 s->layers.pitch * s->settled.height);
}

/* A plane that has moved starts empty, and fills sector by sector. */
static void inherit(void *state, ScintQueue *queue, const void *old_state) {
  Slicer *s = state;
  const Slicer *old = old_state;
  const ScintSlicePlan *plan = s->plan, *before = old->plan;
  if (!old->now.is_started || plan->rows.first != before->rows.first ||
      plan->rows.last != before->rows.last || !scint_slice_plans_agree(plan, before))
    return;
  for (int layer = 0; layer <= plan->sectors; layer++)
    clear_layer(s, layer);
  for (int i = 0; i < plan->n_planes; i++) {
    const ScintSlicePlane *plane = &plan->planes[i];
    if (scint_length(scint_plus(plane->cut.middle, -1, before->planes[i].cut.middle)) > 0)
      continue;
    const ScintImage to = scint_image_part(s->layers, plane->left, 0, plane->width,
                                           s->layers.height),
                     from = scint_image_part(old->layers, plane->left, 0, plane->width,
                                             s->layers.height);
    scint_queue_copy_image(queue, &to, &from);
    s->now = old->now;
  }
  s->now.is_settled = false;
  scint_queue_copy_image(queue, &s->filtered[SCINT_LATEST_VIEW], &old->filtered[SCINT_LATEST_VIEW]);
}

static void report_losses(Progress *now, ScintVerdict *verdict) {
  if (now->lost == 0 || verdict->warning)
    return;
  SCINT_WARN(&verdict->warning,
             "Projections were lost: %d, before %.1f degrees. The slice has fewer views. Check "
             "that the source and the queues drop none.",
             now->lost, now->stations[SCINT_LATEST_VIEW].degrees);
  now->lost = 0;
  now->quiet_from = now->turning.place;
}

/* At most one report in a turn. */
static void watch_gap(Slicer *s, const ScintStation *station, ScintVerdict *verdict) {
  Progress *now = &s->now;
  const int before = now->stations[SCINT_EARLIER_VIEW].number, views = s->plan->orbit.views;
  const double step = now->turning.step,
               gap = fabs(scint_turning_gap(&now->turning, station->degrees));
  if (now->turning.has_view && station->number >= 0 && before >= 0)
    now->lost += MAX((station->number - before + views) % views - 1, 0);
  else if (step > 0 && gap > 1.5 * now->turning.widest)
    now->lost += (int)lround(fmin(gap / step, SCINT_MAX_SIDE)) - 1;
  if (!(fabs(now->turning.place - now->quiet_from) < s->plan->period))
    report_losses(now, verdict);
  if (!now->was_warned_of_order && fmin(step, gap) > s->plan->period / FEWEST_VIEWS) {
    SCINT_WARN(&verdict->warning,
               "The views are %.0f degrees apart, and a slice sums only the latest %.0f. Send them "
               "in order of angle, or use scintsinogram.",
               gap, s->plan->period);
    now->was_warned_of_order = true;
  }
}

static bool admit(void *state, const ScintArrival *arrival, ScintVerdict *verdict, GError **error) {
  Slicer *s = state;
  Progress *now = &s->now;
  const ScintOrbit *orbit = &s->plan->orbit;
  ScintStation station;
  s->takes_view = verdict->gives_frame = arrival->role == SCINT_PROJECTION;
  if (!s->takes_view)
    return true;
  if (!scint_orbit_locate(orbit, arrival, &station, error))
    return false;
  now->stations[SCINT_EARLIER_VIEW] = now->stations[SCINT_LATEST_VIEW];
  now->stations[SCINT_LATEST_VIEW] = station;
  if (!now->turning.has_view)
    now->start = orbit->is_listed
                     ? orbit->start
                     : station.degrees -
                           (station.number > 0 ? orbit->arc * station.number / orbit->views : 0);
  watch_gap(s, &station, verdict);
  verdict->gives_frame = ++now->unshown >= s->plan->interval;
  return true;
}

/* Only while no whole pass through it does. */
static bool shows_open_sector(const Progress *now) {
  return now->sectors[scint_turning_open_sector(&now->turning)].layer < 0;
}

static void conclude(void *state, ScintVerdict *verdict) {
  Slicer *s = state;
  const ScintTurning *turning = &s->now.turning;
  double covered = shows_open_sector(&s->now) ? s->now.open.radians : 0;
  for (int i = 0; i < s->plan->sectors; i++)
    covered += s->now.sectors[i].radians;
  covered *= 180 / G_PI;
  s->takes_view = false;
  verdict->gives_frame = s->now.unshown > 0;
  if (turning->has_view && covered < s->plan->needed - 2 * fmax(turning->step, 1))
    SCINT_WARN(&verdict->warning,
               "The last slice has only %.0f of its %.0f degrees. Scan further%s.", covered,
               s->plan->needed,
               s->plan->needed == 360 ? ", or set arc to that of a short scan" : "");
  report_losses(&s->now, verdict);
}

static void add_views(void *state, const double radians[2]) {
  Slicer *s = state;
  const ScintSlicePlan *plan = s->plan;
  s->now.open.radians += radians[SCINT_EARLIER_VIEW] + radians[SCINT_LATEST_VIEW];
  const double share = !plan->orbit.scan.divergent && plan->period == 360 ? 0.5 : 1;
  for (const ScintSlicePlane *plane = plan->planes; plane < plan->planes + plan->n_planes;
       plane++) {
    ScintDeposit deposit = {.to = scint_image_part(s->layers, plane->left,
                                                   s->now.open.layer * s->settled.height,
                                                   plane->width, plane->height)};
    for (int i = 0; i < 2; i++) {
      if (radians[i] == 0)
        continue;
      ScintView view = scint_widened_view(&plan->lopsided, s->now.stations[i].view);
      view.corner = scint_detector_point(&view, 0, plan->rows.first);
      deposit.views[deposit.count] = scint_back_view(&plan->orbit.scan, &view, &plane->cut);
      deposit.views[deposit.count].gain *= (float)(share * radians[i]);
      deposit.from[deposit.count] = s->filtered[i];
      deposit.from[deposit.count++].width = plan->lopsided.bins;
    }
    s->queue->device.backend->deposit(s->queue, &deposit);
  }
}

/* A pass with holes replaces a fuller one only at the second try, and one with no views never. */
static void close_sector(void *state, int sector) {
  Slicer *s = state;
  Progress *now = &s->now;
  Sector *old = &now->sectors[MAX(sector, 0)];
  const bool is_worse = now->open.radians < 0.999 * old->radians;
  if (sector >= 0 && now->open.radians > 0 && is_worse && !old->was_kept) {
    old->was_kept = true;
  } else if (sector >= 0 && now->open.radians > 0) {
    now->filled ^= 1u << now->open.layer | (old->layer >= 0 ? 1u << old->layer : 0);
    *old = now->open;
    now->is_settled = false;
  }
  now->open = (Sector){.layer = g_bit_nth_lsf(~now->filled, -1)};
  clear_layer(s, now->open.layer);
}

static ScintFan fan_of(const Slicer *s, const ScintStation *station) {
  const ScintSlicePlan *plan = s->plan;
  ScintView view = station->view;
  view.corner = scint_detector_point(&view, 0, plan->rows.first);
  ScintFan fan = plan->orbit.scan.divergent ? scint_fan_of(&plan->orbit.scan, &view) : (ScintFan){};
  fan.overlap = scint_overlap_of(&plan->lopsided, &plan->orbit.scan, &station->view);
  if (plan->half_fan > 0) {
    fan.half_fan = plan->half_fan;
    fan.sense = plan->orbit.arc > 0 ? 1 : -1;
    const double turns = fan.sense * (station->degrees - s->now.start) / 360 + 1e-9;
    fan.turned = (float)((turns - floor(turns)) * 2 * G_PI);
  }
  return fan;
}

static void take_view(Slicer *s, const ScintPicture *projection) {
  const ScintStation *station = &s->now.stations[SCINT_LATEST_VIEW];
  const ScintImage rays = s->filtered[SCINT_EARLIER_VIEW],
                   frame = scint_luma(s->queue, projection, &s->luma);
  s->filtered[SCINT_EARLIER_VIEW] = s->filtered[SCINT_LATEST_VIEW];
  s->filtered[SCINT_LATEST_VIEW] = rays;
  if (!s->now.is_started)
    clear_layer(s, s->now.open.layer);
  s->now.is_started = true;
  scint_take_step(
      s->queue,
      (ScintStep){SCINT_WEIGH_RAYS,
                  .from = scint_image_part(frame, 0, s->plan->rows.first, frame.width, rays.height),
                  .fan = fan_of(s, station), .first_bin = s->plan->lopsided.first_bin, .to = rays});
  scint_filter_run(s->queue, &s->filter, &rays);
  scint_turning_advance(&s->now.turning, station->degrees,
                        &(ScintSectorSink){s, add_views, close_sector});
}

static void show(Slicer *s, const ScintImage *to) {
  Progress *now = &s->now;
  if (!now->is_settled)
    scint_take_step(s->queue, (ScintStep){SCINT_SUM_LAYERS, .from = s->layers,
                                          .layers = now->filled, .to = s->settled});
  now->is_settled = true;
  now->unshown = 0;
  scint_take_step(s->queue,
                  (ScintStep){SCINT_SUM_LAYERS, .from = s->layers,
                              .layers = (uint32_t)shows_open_sector(now) << now->open.layer,
                              .second = s->settled, .to = *to});
}

static void run(void *state, ScintQueue *, const ScintJob *job) {
  Slicer *s = state;
  const ScintImage out = scint_picture_plane(&job->out, 0);
  if (s->takes_view)
    take_view(s, &job->in);
  if (out.data)
    show(s, &out);
}

const ScintOperator scint_slice_operator = {.plan_size = sizeof(ScintSlicePlan),
                                            .plan = scint_slice_plan,
                                            .clear_plan = scint_slice_plan_clear,
                                            .prepare = prepare,
                                            .run = run,
                                            .admit = admit,
                                            .conclude = conclude,
                                            .restart = restart,
                                            .inherit = inherit};
