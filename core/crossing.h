/* Where a position falls among samples that have two zeros beyond each end. */
#pragma once

#include "core/common.h"

#define SCINT_CROSSING_MARGIN 2

typedef struct {
  int index;
  float fraction;
} ScintCrossing;

/* Positions further out are clamped to the zeros. On a GPU, adding 1.5 * 2^23 leaves the floor in
 * the mantissa, at four times a conversion's rate. */
SCINT_INLINE ScintCrossing scint_crossing_at(float exact, float size) {
  const float position = SCINT_BY_PROCESSOR(
      fminf(fmaxf(exact, -SCINT_CROSSING_MARGIN), size),
      exact > -SCINT_CROSSING_MARGIN ? MIN(exact, size) : -SCINT_CROSSING_MARGIN);
  const float shifted =
      SCINT_BY_PROCESSOR(__fadd_rd(position, 0x1.8p23f), floorf(position) + 0x1.8p23f);
  const ScintCrossing crossing = {(int)(scint_float_bits(shifted) - 0x4b400000),
                                  position - (shifted - 0x1.8p23f)};
  return crossing;
}
