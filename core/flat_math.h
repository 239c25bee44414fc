/* Point maths of flat-field correction. */
#pragma once

#include "core/image.h"

typedef enum { SCINT_FLAT_AVERAGE, SCINT_FLAT_CORRECT } ScintFlatStep;

typedef struct ScintFlatField {
  ScintFlatStep step;
  ScintImage from, to; /* to average, `to` is a mean, and `from` its frame number `count` */
  int count;
  ScintImage flat,
      dark; /* means, NaN where a frame had no measurement; the dark may have no data */
  float invalid;
  bool log;
} ScintFlatField;

SCINT_INLINE float scint_running_mean(const ScintFlatField *op, float mean, float value) {
  const float measured = scint_is_valid(value, op->invalid) ? value : NAN;
  return op->count == 1 ? measured : mean + (measured - mean) / (float)op->count;
}

/* Not finite for a bad pixel. */
SCINT_INLINE float scint_transmission(const ScintFlatField *op, float value, float flat,
                                      float dark) {
  return value != op->invalid && flat > dark ? (value - dark) / (flat - dark) : NAN;
}

SCINT_INLINE float scint_transmission_at(const ScintFlatField *op, int x, int y) {
  if ((unsigned)x >= (unsigned)op->from.width || (unsigned)y >= (unsigned)op->from.height)
    return NAN;
  return scint_transmission(op, scint_image_at(&op->from, x, y),
                            ((const float *)scint_image_row(&op->flat, y))[x],
                            op->dark.data ? ((const float *)scint_image_row(&op->dark, y))[x] : 0);
}

/* The median of the good pixels in the nearest square that has any, else 1. */
SCINT_INLINE float scint_mended(const ScintFlatField *op, int x, int y) {
  float sorted[25];
  int count = 0;
  SCINT_UNROLL_BY(1)
  for (int side = 3; side <= 5 && count == 0; side += 2) {
    SCINT_UNROLL_BY(1)
    for (int i = 0; i < side * side; i++) {
      const float t = scint_transmission_at(op, x + i % side - side / 2, y + i / side - side / 2);
      if (!(fabsf(t) < INFINITY))
        continue;
      int place = count++;
      for (; place > 0 && sorted[place - 1] > t; place--)
        sorted[place] = sorted[place - 1];
      sorted[place] = t;
    }
  }
  return count ? sorted[(count - 1) / 2] / 2 + sorted[count / 2] / 2 : 1;
}

SCINT_INLINE float scint_corrected(const ScintFlatField *op, float transmission) {
  return op->log ? 0 - logf(transmission > 1e-6f ? transmission : 1e-6f) : transmission;
}
