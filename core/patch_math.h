/* Point maths of a keypoint's orientations and descriptor: histograms of the gradients around it.
 * They are summed as integers, and the functions are our own polynomials, so that the bytes depend
 * neither on the order of the sums nor on the back end. */
#pragma once

#include "core/sift_math.h"

#define SCINT_DIRECTIONS 36
#define SCINT_MAX_ORIENTATIONS (SCINT_DIRECTIONS / 2)

/* No gradient of a blurred frame in 0..255 is much steeper. */
#define SCINT_USUAL_STEEPEST 256.f

typedef struct {
  const float *centre;
  int pitch;
  int left, right, top, bottom; /* the first and last offsets that count */
  float scale;                  /* Gaussian, in the octave's pixels */
} ScintPatch;

/* `reach` is in scales. */
SCINT_INLINE ScintPatch scint_patch(const ScintPyramid *pyramid, const ScintRanked *ranked,
                                    float reach) {
  const ScintSite site = scint_ranked_site(pyramid, ranked);
  const ScintOctave *octave = &pyramid->octaves[site.octave];
  const float scale =
      scint_bits_float(ranked->words[3]) / (2 * scint_octave_unit(pyramid, site.octave));
  const int radius = (int)rintf(reach * scale);
  const ScintPatch patch = {scint_level_row(octave, site.layer, site.y) + site.x,
                            octave->pitch,
                            -scint_min(radius, site.x - 1),
                            scint_min(radius, octave->width - 2 - site.x),
                            -scint_min(radius, site.y - 1),
                            scint_min(radius, octave->height - 2 - site.y),
                            scale};
  return patch;
}

/* Integer units to a unit of gradient, such that no bin passes 2^30 and no sample 2^22. */
SCINT_INLINE float scint_patch_gain(const ScintPatch *patch, float assumed_steepest) {
  const float side = fmaxf(1 + 4 * patch->scale, 16);
  return 0x1p30f / (side * side) / assumed_steepest;
}

/* Whether a histogram neither overflowed nor lost its precision. If not, sum it again. */
SCINT_INLINE bool scint_gain_suited(float *assumed_steepest, float steepest) {
  const bool suited =
      steepest < 1e-20f || (steepest <= *assumed_steepest && steepest * 128 >= *assumed_steepest);
  *assumed_steepest = steepest;
  return suited;
}

/* Rounds a product below 2^23 in its mantissa. */
SCINT_INLINE uint32_t scint_amount(float a, float b) {
  return scint_float_bits(fmaf(a, b, 0x1p23f)) - 0x4b000000u;
}

/* exp(-rate * square), for a product from 0 to 14. */
SCINT_INLINE float scint_falloff(float square, float rate) {
  const float t = square * (rate / -16);
  float y = fmaf(fmaf(fmaf(fmaf(fmaf(t, 1.f / 120, 1.f / 24), t, 1.f / 6), t, 0.5f), t, 1), t, 1);
  y *= y;
  y *= y;
  y *= y;
  return y * y;
}

typedef struct {
  float magnitude, turns; /* anticlockwise, from 0 to 1 */
} ScintGradient;

/* The usual first guess from the bits, and two of Newton's steps: within 5e-6. */
SCINT_INLINE float scint_inverse_root(float x) {
  float root = scint_bits_float(0x5f375a86u - (scint_float_bits(x) >> 1));
  for (int i = 0; i < 2; i++)
    root *= fmaf(-0.5f * x * root, root, 1.5f);
  return root;
}

/* Within 0.001 degrees. One that is not finite counts as none. */
SCINT_INLINE ScintGradient scint_gradient(const ScintPatch *patch, int x, int y) {
  const float *row = patch->centre + (ptrdiff_t)y * patch->pitch;
  const float gx = row[x + 1] - row[x - 1], gy = (row - patch->pitch)[x] - (row + patch->pitch)[x];
  const float across = fabsf(gx), up = fabsf(gy), square = fmaf(gx, gx, gy * gy),
              inverse = scint_inverse_root(square);
  const float sine = (across < up ? across : up) * inverse, q = sine * sine;
  float turns =
      fmaf(fmaf(fmaf(fmaf(q, 0.0172340581f, -0.000854734175f), q, 0.0139136178f), q, 0.0263348206f),
           q, 0.159159985f) *
      sine;
  turns = across < up ? 0.25f - turns : turns;
  turns = gx < 0 ? 0.5f - turns : turns;
  turns = gy < 0 ? 1 - turns : turns;
  const ScintGradient gradient = {square < INFINITY ? square * inverse : 0,
                                  square < INFINITY ? turns : 0};
  return gradient;
}

SCINT_INLINE ScintPatch scint_orientation_patch(const ScintPyramid *pyramid,
                                                const ScintRanked *ranked) {
  return scint_patch(pyramid, ranked, 4.5f);
}

typedef struct {
  int direction;
  uint32_t amount;
  float magnitude;
} ScintVote;

SCINT_INLINE ScintVote scint_orientation_vote(const ScintPatch *patch, float gain, int x, int y) {
  const ScintGradient gradient = scint_gradient(patch, x, y);
  const float weight =
      scint_falloff((float)(x * x + y * y), 1 / (4.5f * patch->scale * patch->scale));
  const int direction = (int)scint_amount(gradient.turns, SCINT_DIRECTIONS);
  const ScintVote vote = {direction < SCINT_DIRECTIONS ? direction : 0,
                          scint_amount(gradient.magnitude * weight, gain), gradient.magnitude};
  return vote;
}

SCINT_INLINE int scint_direction_beside(int direction, int step) {
  return (direction + step + SCINT_DIRECTIONS) % SCINT_DIRECTIONS;
}

SCINT_INLINE float scint_smoothed_votes(const uint32_t *votes, int k) {
  const uint32_t near = votes[scint_direction_beside(k, -1)] + votes[scint_direction_beside(k, 1)];
  const uint32_t far = votes[scint_direction_beside(k, -2)] + votes[scint_direction_beside(k, 2)];
  return 6 * (float)votes[k] + 4 * (float)near + (float)far;
}

/* The angle that a direction gives, or -1. */
SCINT_INLINE float scint_angle_at(const float *smoothed, int k, float highest) {
  const float here = smoothed[k], rise = here - smoothed[scint_direction_beside(k, -1)],
              fall = here - smoothed[scint_direction_beside(k, 1)];
  if (!(rise > 0 && fall > 0 && here >= 0.8f * highest))
    return -1;
  const float angle = 360 - 10 * ((float)k + (rise - fall) / (2 * (rise + fall)));
  return angle >= 360 ? angle - 360 : angle;
}

/* A patch under the descriptor's turned grid of 4 x 4 cells. */
typedef struct {
  ScintPatch patch;
  float cosine, sine; /* cells to a pixel; never 0 */
  float per_cosine, per_sine;
  float turns;
} ScintGrid;

SCINT_INLINE ScintGrid scint_grid(const ScintPyramid *pyramid, const ScintRanked *ranked) {
  ScintGrid grid;
  grid.patch = scint_patch(pyramid, ranked, 7.5f * (float)G_SQRT2);
  grid.turns = 1 - scint_bits_float(ranked->words[SCINT_ANGLE_WORD]) / 360;
  const float cosine = scint_direction(grid.turns).cosine, sine = scint_direction(grid.turns).sine;
  const float cell = 3 * grid.patch.scale;
  const int reach = (int)(2.5f * cell * (fabsf(cosine) + fabsf(sine)));
  grid.patch.top = scint_max(grid.patch.top, -reach);
  grid.patch.bottom = scint_min(grid.patch.bottom, reach);
  grid.cosine = (fabsf(cosine) < 1e-7f ? 1e-7f : cosine) / cell;
  grid.sine = (fabsf(sine) < 1e-7f ? 1e-7f : sine) / cell;
  grid.per_cosine = 1 / grid.cosine;
  grid.per_sine = 1 / grid.sine;
  return grid;
}

/* The pixels of a row that are near enough to a cell to count. */
SCINT_INLINE ScintSpan scint_grid_span(const ScintGrid *grid, int y) {
  const float u = (float)y * grid->sine * grid->per_cosine,
              u_reach = 2.5f * fabsf(grid->per_cosine);
  const float v = -(float)y * grid->cosine * grid->per_sine, v_reach = 2.5f * fabsf(grid->per_sine);
  const float left = (float)grid->patch.left, right = (float)grid->patch.right;
  const ScintSpan span = {
      (int)ceilf(fminf(fmaxf(fmaxf(u - u_reach, v - v_reach), left), right + 1)),
      (int)floorf(fmaxf(fminf(fminf(u + u_reach, v + v_reach), right), left - 1))};
  return span;
}

/* What one pixel adds to two rows and two columns of cells, in two directions, which wrap. */
typedef struct {
  int cell, direction; /* the first of each */
  uint32_t amounts[2][2][2];
} ScintShares;

/* How many cells past the first one of those eight amounts goes, counted as they lie in memory. */
SCINT_INLINE int scint_cells_on(int share) {
  return share / 4 * 4 + share / 2 % 2;
}

typedef struct {
  int first;
  float weights[2];
} ScintCellPair;

SCINT_INLINE float scint_tent(float x) {
  return SCINT_BY_PROCESSOR(__saturatef(1 - fabsf(x)), fabsf(x) < 1 ? 1 - fabsf(x) : 0);
}

/* The two of the four cells that are nearest a position, which is in cells from their middle. */
SCINT_INLINE ScintCellPair scint_cell_pair(float position) {
  const float middle =
      SCINT_BY_PROCESSOR(fminf(fmaxf(position, -1), 1), CLAMP(position, -1, 1)) + SCINT_ROUNDER;
  const float offset = position - (middle - SCINT_ROUNDER);
  const ScintCellPair pair = {(int)(scint_float_bits(middle) - scint_float_bits(SCINT_ROUNDER - 1)),
                              {scint_tent(offset + 0.5f), scint_tent(offset - 0.5f)}};
  return pair;
}

SCINT_INLINE ScintShares scint_grid_shares(const ScintGrid *grid, float gain,
                                           ScintGradient gradient, int x, int y) {
  const float u = fmaf((float)x, grid->cosine, -(float)y * grid->sine),
              v = fmaf((float)x, grid->sine, (float)y * grid->cosine);
  const float total = gradient.magnitude * gain * scint_falloff(fmaf(u, u, v * v), 0.125f);
  const float around = fmaf(gradient.turns, 8, -8 * grid->turns - 0.5f),
              below = around + SCINT_ROUNDER, offset = around - (below - SCINT_ROUNDER);
  const ScintCellPair across = scint_cell_pair(u), down = scint_cell_pair(v);
  ScintShares shares;
  shares.cell = 4 * down.first + across.first;
  shares.direction = (int)(scint_float_bits(below) & 7);
  for (int r = 0; r < 2; r++)
    for (int c = 0; c < 2; c++) {
      const float part = total * down.weights[r] * across.weights[c];
      shares.amounts[r][c][0] = scint_amount(part, 0.5f - offset);
      shares.amounts[r][c][1] = scint_amount(part, 0.5f + offset);
    }
  return shares;
}

/* Small enough for the sum over a descriptor to fit. */
SCINT_INLINE uint64_t scint_bin_energy(uint32_t bin) {
  return (uint64_t)(bin >> 2) * (bin >> 2);
}

SCINT_INLINE uint32_t scint_bin_cap(uint64_t energy) {
  return (uint32_t)(0.2f * 4 * sqrtf((float)energy));
}

SCINT_INLINE float scint_descriptor_gain(uint64_t capped_energy) {
  return capped_energy ? 512 / (4 * sqrtf((float)capped_energy)) : 0;
}

SCINT_INLINE uint8_t scint_descriptor_byte(uint32_t capped_bin, float gain) {
  return (uint8_t)scint_min((int)scint_amount((float)capped_bin, gain), 255);
}
