/* Operators whose output pixel depends only on the input pixels at the same place. */
#pragma once

#include "core/range_math.h"

typedef enum {
  SCINT_POINT_KEEP_INSIDE,   /* `region`'s pixels; the others become 0 */
  SCINT_POINT_KEEP_OUTLINE,  /* the frame's outermost pixels; the others become `value` */
  SCINT_POINT_OFFSET,        /* plus `value`, as far as the type allows */
  SCINT_POINT_MINUS_SECOND,  /* where that is finite */
  SCINT_POINT_OFFSET_STAYED, /* a mask of where `second` is still as far off as OFFSET put it */
  SCINT_POINT_ABOVE,         /* a mask of what exceeds `value` */
  SCINT_POINT_NOT_ABOVE,
  SCINT_POINT_REPLACE_INVALID, /* what is no measurement becomes `value` */
} ScintPointKind;

/* Doubles are not supported. */
typedef struct ScintPointwise {
  ScintPointKind kind;
  ScintImage from, second, to; /* of one sample type, but for a mask */
  ScintImage region;           /* a bit for each pixel, the first in the lowest */
  float value, invalid;
  const ScintResultsHeader *level; /* if there is one, its `low` is the value */
  ScintMeasurement extremes;       /* of `from`, for OFFSET_STAYED */
} ScintPointwise;

SCINT_INLINE bool scint_point_reads_second(ScintPointKind kind) {
  return kind == SCINT_POINT_MINUS_SECOND || kind == SCINT_POINT_OFFSET_STAYED;
}

SCINT_INLINE ScintSample scint_point_output(ScintPointKind kind, ScintSample sample) {
  return kind == SCINT_POINT_OFFSET_STAYED || kind == SCINT_POINT_ABOVE ||
                 kind == SCINT_POINT_NOT_ABOVE
             ? SCINT_U8
             : sample;
}

/* What `value` is in effect. No peak is as high as an offset that exceeds the frame's range. */
SCINT_INLINE float scint_point_parameter(const ScintPointwise *op, ScintPointKind kind) {
  if (kind != SCINT_POINT_OFFSET_STAYED)
    return op->level ? op->level->low : op->value;
  const float range = scint_statistic(&op->extremes, SCINT_STAT_MAX) -
                      scint_statistic(&op->extremes, SCINT_STAT_MIN);
  return fabsf(op->value) <= range ? op->value : NAN;
}

/* Moves at least one step, even where rounding would lose the offset. */
SCINT_INLINE float scint_offset(float value, float offset, ScintSample sample) {
  const float moved = value + offset;
  return scint_sample_is_float(sample) && moved == value ? nextafterf(value, offset * INFINITY)
                                                         : moved;
}

/* The result is one that the output's type holds. NaN stays NaN, and is clear in a mask. */
SCINT_INLINE float scint_point_value(const ScintPointwise *op, ScintPointKind kind,
                                     ScintSample sample, float parameter, int x, int y, float value,
                                     float second) {
  switch (kind) {
  case SCINT_POINT_KEEP_INSIDE:
    return scint_image_row(&op->region, y)[x >> 3] >> (x & 7) & 1 ? value : 0;
  case SCINT_POINT_KEEP_OUTLINE:
    return x == 0 || y == 0 || x == op->to.width - 1 || y == op->to.height - 1 || value != value
               ? value
               : parameter;
  case SCINT_POINT_OFFSET:
    value = scint_offset(value, parameter, sample);
    return scint_sample_is_float(sample) ? value
                                         : fminf(fmaxf(value, 0), (float)scint_integer_max(sample));
  case SCINT_POINT_MINUS_SECOND:
    return second == -INFINITY ? value : second == value ? 0 : value - second;
  case SCINT_POINT_ABOVE:
    return value > parameter ? 255 : 0;
  case SCINT_POINT_NOT_ABOVE:
    return value <= parameter ? 255 : 0;
  case SCINT_POINT_REPLACE_INVALID:
    return scint_is_valid(value, op->invalid) ? value : parameter;
  default: {
    const float marker = scint_offset(value, parameter, sample);
    return marker != value && (parameter < 0 ? second <= marker : second >= marker) ? 255 : 0;
  }
  }
}

/* Runs a statement with `name` as a constant equal to `kind`. */
#define SCINT_WITH_POINT_KIND(kind, name, ...)                                                     \
  do {                                                                                             \
    switch (kind) {                                                                                \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_KEEP_INSIDE, name, __VA_ARGS__)              \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_KEEP_OUTLINE, name, __VA_ARGS__)             \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_OFFSET, name, __VA_ARGS__)                   \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_MINUS_SECOND, name, __VA_ARGS__)             \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_OFFSET_STAYED, name, __VA_ARGS__)            \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_ABOVE, name, __VA_ARGS__)                    \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_NOT_ABOVE, name, __VA_ARGS__)                \
      SCINT_CONSTANT_CASE(ScintPointKind, SCINT_POINT_REPLACE_INVALID, name, __VA_ARGS__)          \
    }                                                                                              \
  } while (0)
