/* Point maths of the passes that come before and after a back projection. */
#pragma once

#include "core/back_math.h"

#define SCINT_MAX_LEVELS 16

/* Of a lopsided scan. A bin's place is (first + bin * step) / (1 + bin * tilt): 0 on the axis, and
 * -1 at the detector's nearer edge. */
typedef struct {
  float first, step, tilt;
  float steepness; /* of the weights at the two ends, for each unit of place */
} ScintOverlap;

/* What weighs one view's rays; parts that do not apply are zeros. A divergent beam is in the world,
 * in units of the distance to the detector's plane. */
typedef struct {
  float ray[3], across[3], down[3]; /* to bin 0 of row 0, and on to the next */
  float central[2];                 /* from the source to the axis */
  /* Only for a short scan: the radians since its start, of half the fan, and its direction. */
  float turned, half_fan, sense;
  ScintOverlap overlap;
} ScintFan;

typedef enum {
  SCINT_WEIGH_RAYS,    /* to = from, weighed, from `first_bin` on, and 0 on both sides */
  SCINT_FILTER_RAYS,   /* to *= second's one row */
  SCINT_SUM_LAYERS,    /* to = second, if any, plus the chosen `layers` of from, which is taller */
  SCINT_LAY_ONES,      /* these three fill `segments` */
  SCINT_LAY_RAYS,      /* from */
  SCINT_LAY_RESIDUALS, /* (from - second) over the lengths of the rays, which third has times 255 */
  SCINT_SEGMENT_PIXELS, /* to = the level nearest from */
  SCINT_FREE_PIXELS,    /* the mask in second gains some at random; the rest of `to` become from */
} ScintStepKind;

/* One pass over a sinogram or a slice. Its images are floats, but for a mask and WEIGH_RAYS' input.
 */
typedef struct ScintStep {
  ScintStepKind kind;
  int width, height;
  ScintImage from, second, third, to;
  ScintSegment *segments;
  const ScintFan *fans; /* for each row of a sinogram; else this, for a projection */
  ScintFan fan;
  int first_bin;
  uint32_t layers;
  int n_levels;
  float levels[SCINT_MAX_LEVELS]; /* ascending */
  uint32_t seed;
} ScintStep;

SCINT_INLINE float scint_fan_ray(const ScintFan *fan, int axis, float bin, float row) {
  return fan->ray[axis] + bin * fan->across[axis] + row * fan->down[axis];
}

/* From the ray through the axis, towards the higher bins of a circular scan. */
SCINT_INLINE float scint_fan_angle(const ScintFan *fan, float bin, float row) {
  const float x = scint_fan_ray(fan, 0, bin, row), y = scint_fan_ray(fan, 1, bin, row);
  return atan2f(x * fan->central[1] - y * fan->central[0],
                x * fan->central[0] + y * fan->central[1]);
}

/* Parker's, so that a line that a short scan meets twice counts once. */
SCINT_INLINE float scint_short_scan_weight(const ScintFan *fan, float angle) {
  const float rising = fan->turned / (2 * (fan->half_fan + angle)),
              falling =
                  ((float)G_PI + 2 * fan->half_fan - fan->turned) / (2 * (fan->half_fan - angle));
  const float sine = scint_direction(fmaxf(fminf(fminf(rising, falling), 1), 0) / 4).sine;
  return sine * sine;
}

SCINT_INLINE float scint_divergence_weight(const ScintFan *fan, float bin, float row) {
  const float x = scint_fan_ray(fan, 0, bin, row), y = scint_fan_ray(fan, 1, bin, row),
              z = scint_fan_ray(fan, 2, bin, row);
  return (x * fan->central[0] + y * fan->central[1]) / sqrtf(x * x + y * y + z * z) *
         (fan->sense != 0
              ? scint_short_scan_weight(fan, fan->sense * scint_fan_angle(fan, bin, row))
              : 0.5f);
}

SCINT_INLINE float scint_smooth_step(float x) {
  const float t = fminf(fmaxf(x, 0), 1);
  return t * t * (3 - 2 * t);
}

/* From 0 at the nearer edge to 2 at its mirror image, so that a line's two rays weigh 2 together.
 */
SCINT_INLINE float scint_overlap_weight(const ScintOverlap *overlap, float bin) {
  const float place = (overlap->first + bin * overlap->step) / (1 + bin * overlap->tilt);
  return 1 + scint_smooth_step((1 + place) * overlap->steepness) -
         scint_smooth_step((1 - place) * overlap->steepness);
}

SCINT_INLINE float scint_weighed(float value, const ScintFan *fan, float bin, float row) {
  if (fan->central[0] != 0 || fan->central[1] != 0)
    value *= scint_divergence_weight(fan, bin, row);
  return fan->overlap.step != 0 ? value * scint_overlap_weight(&fan->overlap, bin) : value;
}

/* One ray that is no measurement would spoil the whole slice. */
SCINT_INLINE float scint_weighed_ray(const ScintStep *step, int x, int y) {
  const int bin = x - step->first_bin;
  const float value =
      (unsigned)bin < (unsigned)step->from.width ? scint_image_at(&step->from, bin, y) : 0;
  if (!(fabsf(value) < INFINITY) || value == 0)
    return 0;
  return step->fans ? scint_weighed(value, &step->fans[y], (float)bin, 0)
                    : scint_weighed(value, &step->fan, (float)bin, (float)y);
}

SCINT_INLINE float scint_layers_sum(const ScintStep *step, int x, int y) {
  float sum = step->second.data ? *scint_float_at(&step->second, x, y) : 0;
  for (uint32_t rest = step->layers; rest; rest &= rest - 1)
    sum += *scint_float_at(&step->from, x, scint_lowest_bit(rest) * step->height + y);
  return sum;
}

SCINT_INLINE float scint_laid_ray(const ScintStep *step, int bin, int view) {
  if ((unsigned)bin >= (unsigned)(step->width - SCINT_SEGMENT_MARGIN - 1))
    return 0;
  if (step->kind != SCINT_LAY_RESIDUALS)
    return step->kind == SCINT_LAY_ONES ? 1 : *scint_float_at(&step->from, bin, view);
  return (*scint_float_at(&step->from, bin, view) - *scint_float_at(&step->second, bin, view)) *
         scint_inverse_or_0(*scint_float_at(&step->third, bin, view) / 255);
}

SCINT_INLINE uint32_t scint_scramble(uint32_t bits) {
  for (int round = 0; round < 3; round++)
    bits = (bits ^ bits >> 15) * 0x9e3779b1u + 0x7f4a7c15u;
  return bits ^ bits >> 16;
}

/* The new value of `to`, for the kinds up to SCINT_SUM_LAYERS. */
SCINT_INLINE float scint_step_value(const ScintStep *step, ScintStepKind kind, int x, int y) {
  return kind == SCINT_WEIGH_RAYS ? scint_weighed_ray(step, x, y)
         : kind == SCINT_SUM_LAYERS
             ? scint_layers_sum(step, x, y)
             : *scint_float_at(&step->to, x, y) * *scint_float_at(&step->second, x / 2, 0);
}

SCINT_INLINE void scint_step_point(const ScintStep *step, int x, int y) {
  if (step->kind <= SCINT_SUM_LAYERS) {
    *scint_float_at(&step->to, x, y) = scint_step_value(step, step->kind, x, y);
  } else if (step->kind <= SCINT_LAY_RESIDUALS) {
    const float value = scint_laid_ray(step, x - SCINT_SEGMENT_MARGIN, y);
    const ScintSegment segment = {value,
                                  scint_laid_ray(step, x - SCINT_SEGMENT_MARGIN + 1, y) - value};
    step->segments[(size_t)y * step->width + x] = segment;
  } else if (step->kind == SCINT_SEGMENT_PIXELS) {
    float level = step->levels[0];
    for (int i = 1; i < step->n_levels; i++)
      level = *scint_float_at(&step->from, x, y) > (step->levels[i - 1] + step->levels[i]) / 2
                  ? step->levels[i]
                  : level;
    *scint_float_at(&step->to, x, y) = level;
  } else {
    uint8_t *is_free = scint_image_row(&step->second, y) + x;
    if (scint_scramble(step->seed + (uint32_t)(y * step->width + x)) < UINT32_MAX / 10)
      *is_free = 255;
    if (!*is_free)
      *scint_float_at(&step->to, x, y) = *scint_float_at(&step->from, x, y);
  }
}
