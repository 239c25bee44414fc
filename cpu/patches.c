/* Pixels are worked out a vector at a time, and then added to the histogram one by one. A vector
 * may pass the end of its row: two more levels follow any that has keypoints. */
#include "cpu/patches.h"

#include "cpu/loops.h"

constexpr int LANES = 8;
constexpr int FLOATS_IN_LINE = 16; /* of the cache */

SCINT_VECTORISED static float sum_votes(const ScintPatch *shared, float gain,
                                        uint32_t *restrict votes) {
  const ScintPatch patch = *shared;
  float steepest = 0;
  memset(votes, 0, SCINT_DIRECTIONS * sizeof *votes);
  for (int y = patch.top; y <= patch.bottom; y++)
    for (int x = patch.left; x <= patch.right; x += LANES) {
      int directions[LANES];
      uint32_t amounts[LANES];
      float magnitudes[LANES];
      for (int i = 0; i < LANES; i++) {
        const ScintVote vote = scint_orientation_vote(&patch, gain, x + i, y);
        directions[i] = vote.direction;
        amounts[i] = vote.amount;
        magnitudes[i] = vote.magnitude;
      }
      for (int i = 0; i < MIN(LANES, patch.right - x + 1); i++) {
        votes[directions[i]] += amounts[i];
        steepest = MAX(steepest, magnitudes[i]);
      }
    }
  return steepest;
}

int scint_cpu_orient(const ScintPyramid *pyramid, const ScintRanked *ranked,
                     float angles[SCINT_MAX_ORIENTATIONS]) {
  const ScintPatch patch = scint_orientation_patch(pyramid, ranked);
  uint32_t votes[SCINT_DIRECTIONS];
  for (float assumed = SCINT_USUAL_STEEPEST;;)
    if (scint_gain_suited(&assumed, sum_votes(&patch, scint_patch_gain(&patch, assumed), votes)))
      break;
  float smoothed[SCINT_DIRECTIONS], highest = 0;
  for (int k = 0; k < SCINT_DIRECTIONS; k++) {
    smoothed[k] = scint_smoothed_votes(votes, k);
    highest = MAX(highest, smoothed[k]);
  }
  int count = 0;
  for (int k = 0; k < SCINT_DIRECTIONS; k++) {
    const float angle = scint_angle_at(smoothed, k, highest);
    if (angle >= 0)
      angles[count++] = angle;
  }
  return count;
}

/* Pixels pass through short loops in batches: one long loop would mostly wait for its own results.
 */
constexpr int BATCH = 128;
constexpr int FIRST_CELLS = 2 * 4 + 3; /* neither in the last row nor in the last column */

typedef struct {
  int count;
  int x[BATCH + LANES], y[BATCH + LANES];
  float magnitude[BATCH + LANES], turns[BATCH + LANES];
} Batch;

/* A pixel's eight amounts are added at once, under its first cell and direction. */
typedef struct {
  alignas(32) uint32_t amounts[FIRST_CELLS * 8][8];
  float steepest;
} Sums;

SCINT_INLINE void add_batch(Sums *restrict sums, Batch *restrict batch, const ScintGrid *grid,
                            float gain) {
  int firsts[BATCH + LANES];
  alignas(32) uint32_t amounts[BATCH + LANES][8];
  float steepest = sums->steepest;
#pragma omp simd reduction(max : steepest)
  for (int i = 0; i < batch->count; i++)
    steepest = MAX(steepest, batch->magnitude[i]);
  for (int i = 0; i < (int)scint_round_up(batch->count, LANES); i++) {
    const ScintShares shares =
        scint_grid_shares(grid, gain, (ScintGradient){batch->magnitude[i], batch->turns[i]},
                          batch->x[i], batch->y[i]);
    firsts[i] = 8 * shares.cell + shares.direction;
#pragma GCC unroll 8
    for (int k = 0; k < 8; k++)
      amounts[i][k] = shares.amounts[k / 4][k / 2 % 2][k % 2];
  }
  for (int i = 0; i < batch->count; i++)
#pragma omp simd
    for (int k = 0; k < 8; k++)
      sums->amounts[firsts[i]][k] += amounts[i][k];
  sums->steepest = steepest;
  batch->count = 0;
}

SCINT_VECTORISED static float sum_shares(const ScintGrid *shared, float gain,
                                         uint32_t *restrict bins) {
  const ScintGrid grid = *shared;
  Sums sums = {};
  Batch batch = {};
  for (int y = grid.patch.top; y <= grid.patch.bottom; y++) {
    const ScintSpan span = scint_grid_span(&grid, y);
    for (int x = span.first; x <= span.last; x += LANES) {
      for (int i = 0, at = batch.count; i < LANES; i++) {
        const ScintGradient gradient = scint_gradient(&grid.patch, x + i, y);
        batch.x[at + i] = x + i;
        batch.y[at + i] = y;
        batch.magnitude[at + i] = gradient.magnitude;
        batch.turns[at + i] = gradient.turns;
      }
      batch.count += MIN(LANES, span.last - x + 1);
      if (batch.count > BATCH - LANES)
        add_batch(&sums, &batch, &grid, gain);
    }
  }
  add_batch(&sums, &batch, &grid, gain);
  memset(bins, 0, SCINT_DESCRIPTOR_SIZE * sizeof *bins);
  for (int first = 0; first < FIRST_CELLS * 8; first++)
    for (int k = 0; k < 8; k++)
      bins[8 * (first / 8 + scint_cells_on(k)) + (first + k % 2) % 8] += sums.amounts[first][k];
  return sums.steepest;
}

/* Keypoints come by strength, so their rows are in no cache. */
static void prefetch(const ScintGrid *grid) {
  for (int y = grid->patch.top; y <= grid->patch.bottom; y++) {
    const ScintSpan span = scint_grid_span(grid, y);
    for (int x = span.first; x < span.last + FLOATS_IN_LINE; x += FLOATS_IN_LINE)
      __builtin_prefetch(grid->patch.centre + (ptrdiff_t)y * grid->patch.pitch + x);
  }
}

static uint64_t energy_of(const uint32_t *bins, uint32_t cap) {
  uint64_t energy = 0;
  for (int i = 0; i < SCINT_DESCRIPTOR_SIZE; i++)
    energy += scint_bin_energy(MIN(bins[i], cap));
  return energy;
}

void scint_cpu_describe(const ScintPyramid *pyramid, const ScintRanked *ranked,
                        uint8_t descriptor[SCINT_DESCRIPTOR_SIZE]) {
  const ScintGrid grid = scint_grid(pyramid, ranked);
  prefetch(&grid);
  uint32_t bins[SCINT_DESCRIPTOR_SIZE];
  for (float assumed = SCINT_USUAL_STEEPEST;;)
    if (scint_gain_suited(&assumed,
                          sum_shares(&grid, scint_patch_gain(&grid.patch, assumed), bins)))
      break;
  const uint32_t cap = scint_bin_cap(energy_of(bins, UINT32_MAX));
  const float gain = scint_descriptor_gain(energy_of(bins, cap));
  for (int i = 0; i < SCINT_DESCRIPTOR_SIZE; i++)
    descriptor[i] = scint_descriptor_byte(MIN(bins[i], cap), gain);
}
