/* Point maths of reconstruction. Back projection is pixel-driven, with linear interpolation, so it
 * is close to the projector's transpose but not equal to it. */
#pragma once

#include "core/crossing.h"
#include "core/image.h"

#define SCINT_MAX_LEVELS 16

/* Segments run from bin -2 to one past the last, so that the first and the last are 0. */
#define SCINT_SEGMENT_MARGIN SCINT_CROSSING_MARGIN

typedef struct {
  float value, slope; /* at a bin, and on to the next */
} __attribute__((aligned(8))) ScintSegment;

/* A pixel, counted from the slice's middle, lands on bin (bin . p) / (depth . p), where p is (x, y,
 * 1). */
typedef struct {
  float bin[3], gain;
  float depth[3], unused;
} __attribute__((aligned(16))) ScintBackView;

typedef enum {
  SCINT_WEIGH_RAYS,    /* to = from * second, if there is one, and 0 past from's width */
  SCINT_FILTER_RAYS,   /* to *= second's one row */
  SCINT_LAY_ONES,      /* these three fill `segments` */
  SCINT_LAY_RAYS,      /* from */
  SCINT_LAY_RESIDUALS, /* (from - second) over the lengths of the rays, which third has times 255 */
  SCINT_SEGMENT_PIXELS, /* to = the level nearest from */
  SCINT_FREE_PIXELS,    /* the mask in second gains some at random; the rest of `to` become from */
  SCINT_FREE_ALL,       /* the mask in second is set, and `to` is cleared */
} ScintStepKind;

/* One pass over a sinogram or a slice. Its images are floats, but for a mask and WEIGH_RAYS' input.
 */
typedef struct ScintStep {
  ScintStepKind kind;
  int width, height;
  ScintImage from, second, third, to;
  ScintSegment *segments;
  int n_levels;
  float levels[SCINT_MAX_LEVELS]; /* ascending */
  uint32_t seed;
} ScintStep;

SCINT_INLINE float *scint_float_at(const ScintImage *image, int x, int y) {
  return (float *)scint_image_row(image, y) + x;
}

SCINT_INLINE float scint_inverse_or_0(float value) {
  return value > 1e-6f ? 1 / value : 0;
}

SCINT_INLINE int scint_segments_in_row(int bins) {
  return bins + SCINT_SEGMENT_MARGIN + 1;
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

SCINT_INLINE void scint_step_point(const ScintStep *step, int x, int y) {
  if (step->kind == SCINT_WEIGH_RAYS) {
    /* One ray that is no measurement would spoil the whole slice. */
    const float value = x < step->from.width ? scint_image_at(&step->from, x, y) : 0;
    *scint_float_at(&step->to, x, y) =
        fabsf(value) < INFINITY && value != 0
            ? value * (step->second.data ? *scint_float_at(&step->second, x, y) : 1)
            : 0;
  } else if (step->kind == SCINT_FILTER_RAYS) {
    *scint_float_at(&step->to, x, y) *= *scint_float_at(&step->second, x / 2, 0);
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
    if (step->kind == SCINT_FREE_ALL ||
        scint_scramble(step->seed + (uint32_t)(y * step->width + x)) < UINT32_MAX / 10)
      *is_free = 255;
    if (step->kind == SCINT_FREE_ALL || !*is_free)
      *scint_float_at(&step->to, x, y) =
          step->kind == SCINT_FREE_ALL ? 0 : *scint_float_at(&step->from, x, y);
  }
}

typedef struct ScintBackProjection {
  const ScintBackView *views;
  const ScintSegment *segments;
  int n_views, bins;
  int power; /* of the magnification that weighs a sample; 0 for a parallel beam */
  ScintImage to;
  /* With `totals`, the sum is a step for the free pixels of `to`. */
  ScintImage totals, mask;
  float relaxation, min, max;
} ScintBackProjection;

/* `row` is the view's segment of bin 0. */
SCINT_INLINE float scint_back_sample(const ScintBackView *view, const ScintSegment *row, float bins,
                                     int power, float x, float y, float sum) {
  float bin = fmaf(view->bin[1], y, fmaf(view->bin[0], x, view->bin[2])), weight = view->gain;
  if (power) {
    const float depth = fmaf(view->depth[1], y, fmaf(view->depth[0], x, view->depth[2]));
    const float magnification =
        depth > 1e-6f ? SCINT_BY_PROCESSOR(__fdividef(1, depth), 1 / depth) : 0;
    bin *= magnification;
    weight *= power == 2 ? magnification * magnification : magnification;
  }
  const ScintCrossing at = scint_crossing_at(bin, bins);
  const ScintSegment segment = row[at.index];
  return fmaf(weight, fmaf(at.fraction, segment.slope, segment.value), sum);
}

SCINT_INLINE const ScintSegment *scint_segment_row(const ScintBackProjection *back, int view) {
  return back->segments + (size_t)view * scint_segments_in_row(back->bins) + SCINT_SEGMENT_MARGIN;
}

SCINT_INLINE float scint_from_middle(int index, int size) {
  return (float)index - (float)(size - 1) / 2;
}

SCINT_INLINE void scint_back_finish(const ScintBackProjection *back, int x, int y, float sum) {
  float *pixel = scint_float_at(&back->to, x, y);
  if (back->totals.data)
    sum = *pixel +
          (scint_image_row(&back->mask, y)[x]
               ? back->relaxation * scint_inverse_or_0(*scint_float_at(&back->totals, x, y)) * sum
               : 0);
  *pixel = sum < back->min ? back->min : sum > back->max ? back->max : sum;
}
