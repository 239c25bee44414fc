#include "core/step_math.h"
#include "cpu/loops.h"

constexpr int TILE = 64;

/* The private copy tells the compiler that stores to pixels leave the description alone. */
SCINT_INLINE void step_points(const ScintStep *shared, ScintStepKind kind, int y) {
  ScintStep step = *shared;
  step.kind = kind;
  for (int x = 0; x < step.width; x++)
    scint_step_point(&step, x, y);
}

/* The kinds that take the time are compiled apart. */
SCINT_VECTORISED static void step_row(const ScintStep *step, int y) {
  switch (step->kind) {
    SCINT_CONSTANT_CASE(ScintStepKind, SCINT_WEIGH_RAYS, kind, step_points(step, kind, y))
    SCINT_CONSTANT_CASE(ScintStepKind, SCINT_FILTER_RAYS, kind, step_points(step, kind, y))
    SCINT_CONSTANT_CASE(ScintStepKind, SCINT_SUM_LAYERS, kind, step_points(step, kind, y))
  default:
    step_points(step, step->kind, y);
  }
}

void scint_cpu_take_step(ScintQueue *, const ScintStep *step) {
#pragma omp parallel for
  for (int y = 0; y < step->height; y++)
    step_row(step, y);
}

/* In three loops, so that all but the fetching is in vectors. */
SCINT_INLINE void add_line(const ScintBackView *view, const ScintSegment *row, float bins,
                           ScintBackKind kind, float first_x, float y, float *restrict sums) {
  int indices[TILE];
  float fractions[TILE], weights[TILE], pairs[TILE][2];
  for (int x = 0; x < TILE; x++) {
    const ScintLanding landing = scint_landing(view, bins, kind, first_x + (float)x, y);
    indices[x] = landing.at.index;
    fractions[x] = landing.at.fraction;
    weights[x] = landing.weight;
  }
#pragma GCC unroll 8
  for (int x = 0; x < TILE; x++)
    memcpy(pairs[x], row + indices[x], sizeof *pairs);
  for (int x = 0; x < TILE; x++)
    sums[x] = scint_add_segment(sums[x], (ScintSegment){pairs[x][0], pairs[x][1]}, fractions[x],
                                weights[x]);
}

SCINT_INLINE void sum_tile(const ScintBackProjection *back, ScintBackKind kind, int left, int top) {
  const int width = MIN(TILE, back->to.width - left), height = MIN(TILE, back->to.height - top);
  const float first_x = scint_from_middle(left, back->to.width), bins = (float)back->bins;
  float sums[TILE][TILE] = {{0}};
  for (int v = 0; v < back->n_views; v++) {
    const ScintBackView view = back->views[v];
    const ScintSegment *row = scint_segment_row(back, v);
    for (int y = 0; y < height; y++) {
      const float line = scint_from_middle(top + y, back->to.height);
      if (kind != SCINT_BACK_TRANSPOSED)
        add_line(&view, row, bins, kind, first_x, line, sums[y]);
      else
        for (int x = 0; x < width; x++)
          sums[y][x] =
              scint_back_sample(&view, row, bins, kind, first_x + (float)x, line, sums[y][x]);
    }
  }
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      scint_back_finish(back, left + x, top + y, sums[y][x]);
}

SCINT_VECTORISED static void back_project_tile(const ScintBackProjection *back, int left, int top) {
  SCINT_WITH_BACK_KIND(back->kind, kind, sum_tile(back, kind, left, top));
}

void scint_cpu_back_project(ScintQueue *, const ScintBackProjection *back) {
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int top = 0; top < back->to.height; top += TILE)
    for (int left = 0; left < back->to.width; left += TILE)
      back_project_tile(back, left, top);
}

/* In two loops, so that the first is in vectors. */
SCINT_INLINE void deposit_stretch(const ScintDeposit *deposit, int view, int left, int y) {
  int bins[TILE], rows[TILE];
  float across[TILE], down[TILE], weights[TILE];
  for (int x = 0; x < TILE; x++) {
    const ScintImpact at = scint_impact(deposit, view, left + x, y);
    bins[x] = at.bin.index;
    rows[x] = at.row.index;
    across[x] = at.bin.fraction;
    down[x] = at.row.fraction;
    weights[x] = at.weight;
  }
  float *sums = scint_float_at(&deposit->to, left, y);
  for (int x = 0; x < MIN(TILE, deposit->to.width - left); x++)
    sums[x] += scint_impact_sample(
        &deposit->from[view], (ScintImpact){{bins[x], across[x]}, {rows[x], down[x]}, weights[x]});
}

SCINT_VECTORISED static void deposit_line(const ScintDeposit *shared, int y) {
  const ScintDeposit deposit = *shared;
  for (int view = 0; view < deposit.count; view++)
    for (int left = 0; left < deposit.to.width; left += TILE)
      deposit_stretch(&deposit, view, left, y);
}

void scint_cpu_deposit(ScintQueue *, const ScintDeposit *deposit) {
#pragma omp parallel for
  for (int y = 0; y < deposit->to.height; y++)
    deposit_line(deposit, y);
}
