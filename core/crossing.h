/* Where a position falls among samples that have two zeros beyond each end. */
#pragma once

#include "core/common.h"

#define SCINT_CROSSING_MARGIN 2

typedef struct {
  int index;
  float fraction;
} ScintCrossing;

/* Adding this leaves a number's floor in the mantissa, which on a GPU has four times a conversion's
 * rate. */
#define SCINT_FLOOR_SHIFT 0x1.8p23f

SCINT_INLINE ScintCrossing scint_unclamped_crossing(float position) {
  const float shifted = SCINT_BY_PROCESSOR(__fadd_rd(position, SCINT_FLOOR_SHIFT),
                                           floorf(position) + SCINT_FLOOR_SHIFT);
  const ScintCrossing crossing = {
      (int)(scint_float_bits(shifted) - scint_float_bits(SCINT_FLOOR_SHIFT)),
      position - (shifted - SCINT_FLOOR_SHIFT)};
  return crossing;
}

/* Positions further out are clamped to the zeros. */
SCINT_INLINE ScintCrossing scint_crossing_at(float exact, float size) {
  return scint_unclamped_crossing(SCINT_BY_PROCESSOR(
      fminf(fmaxf(exact, -SCINT_CROSSING_MARGIN), size),
      exact > -SCINT_CROSSING_MARGIN ? MIN(exact, size) : -SCINT_CROSSING_MARGIN));
}

SCINT_INLINE float scint_between(float a, float b, float fraction) {
  return fmaf(fraction, b - a, a);
}
