/* Point maths of back projection. It is pixel-driven, with linear interpolation, which is close to
 * the projector's transpose but smoother. A parallel beam can have the transpose instead. */
#pragma once

#include "core/crossing.h"
#include "core/image.h"

/* Segments run from bin -2 to one past the last, so that the first and the last are 0. */
#define SCINT_SEGMENT_MARGIN SCINT_CROSSING_MARGIN

typedef struct {
  float value, slope; /* at a bin, and on to the next */
} __attribute__((aligned(8))) ScintSegment;

/* A pixel, counted from its plane's middle, lands on bin (bin . p) / (depth . p), where p is (x, y,
 * 1), and likewise on a row. */
typedef struct {
  float bin[3], gain;
  float depth[3], row[3];
} __attribute__((aligned(16))) ScintBackView;

/* The first three are the power of the magnification that weighs a sample. */
typedef enum {
  SCINT_BACK_PARALLEL,
  SCINT_BACK_FAN,
  SCINT_BACK_FILTERED_FAN,
  SCINT_BACK_TRANSPOSED
} ScintBackKind;

/* As SCINT_WITH_SAMPLE. */
#define SCINT_WITH_BACK_KIND(kind, name, ...)                                                      \
  do {                                                                                             \
    switch (kind) {                                                                                \
      SCINT_CONSTANT_CASE(ScintBackKind, SCINT_BACK_PARALLEL, name, __VA_ARGS__)                   \
      SCINT_CONSTANT_CASE(ScintBackKind, SCINT_BACK_FAN, name, __VA_ARGS__)                        \
      SCINT_CONSTANT_CASE(ScintBackKind, SCINT_BACK_FILTERED_FAN, name, __VA_ARGS__)               \
      SCINT_CONSTANT_CASE(ScintBackKind, SCINT_BACK_TRANSPOSED, name, __VA_ARGS__)                 \
    }                                                                                              \
  } while (0)

typedef struct ScintBackProjection {
  ScintBackKind kind;
  const ScintBackView *views;
  ScintSegment *segments;
  int n_views, bins;
  float bins_per_pixel; /* the most, in a parallel beam */
  ScintImage to;
  /* With `totals`, the sum is a step for the free pixels of `to`. */
  ScintImage totals, mask;
  float relaxation, min, max;
} ScintBackProjection;

SCINT_INLINE float *scint_float_at(const ScintImage *image, int x, int y) {
  return (float *)scint_image_row(image, y) + x;
}

SCINT_INLINE float scint_inverse_or_0(float value) {
  return value > 1e-6f ? 1 / value : 0;
}

SCINT_INLINE int scint_segments_in_row(int bins) {
  return bins + SCINT_SEGMENT_MARGIN + 1;
}

SCINT_INLINE float scint_form_at(const float form[3], float x, float y) {
  return fmaf(form[0], x, fmaf(form[1], y, form[2]));
}

/* One instruction on a GPU, where a division would also provide for denormals. */
SCINT_INLINE float scint_reciprocal(float value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / value;
#endif
}

/* 0 behind the source. */
SCINT_INLINE float scint_magnification(const ScintBackView *view, float x, float y) {
  const float depth = scint_form_at(view->depth, x, y);
  return depth > 1e-6f ? scint_reciprocal(depth) : 0;
}

/* Joseph's weights are a tent that spans two pixels of a line. */
SCINT_INLINE float scint_transposed_sample(const ScintBackView *view, const ScintSegment *row,
                                           float bins, float bin) {
  const float reach = fmaxf(fabsf(view->bin[0]), fabsf(view->bin[1])), per_reach = 1 / reach;
  const int first = (int)fminf(fmaxf(ceilf(bin - reach), 0), bins),
            last = (int)fmaxf(fminf(floorf(bin + reach), bins - 1), -1);
  float sum = 0;
  for (int b = first; b <= last; b++)
    sum = fmaf(row[b].value, fmaf(-fabsf((float)b - bin), per_reach, 1), sum);
  return sum * per_reach;
}

/* Where a pixel falls on the detector, and what that sample weighs. */
typedef struct {
  ScintCrossing at;
  float weight;
} ScintLanding;

SCINT_INLINE ScintLanding scint_landing(const ScintBackView *view, float bins, ScintBackKind kind,
                                        float x, float y) {
  float bin = scint_form_at(view->bin, x, y), weight = view->gain;
  if (kind != SCINT_BACK_PARALLEL) {
    const float magnification = scint_magnification(view, x, y);
    bin *= magnification;
    weight *= kind == SCINT_BACK_FILTERED_FAN ? magnification * magnification : magnification;
  }
  const ScintLanding landing = {scint_crossing_at(bin, bins), weight};
  return landing;
}

SCINT_INLINE float scint_add_segment(float sum, ScintSegment segment, float fraction,
                                     float weight) {
  return fmaf(weight, fmaf(fraction, segment.slope, segment.value), sum);
}

/* `row` is the view's segment of bin 0. */
SCINT_INLINE float scint_back_sample(const ScintBackView *view, const ScintSegment *row, float bins,
                                     ScintBackKind kind, float x, float y, float sum) {
  if (kind == SCINT_BACK_TRANSPOSED)
    return fmaf(view->gain,
                scint_transposed_sample(view, row, bins, scint_form_at(view->bin, x, y)), sum);
  const ScintLanding landing = scint_landing(view, bins, kind, x, y);
  return scint_add_segment(sum, row[landing.at.index], landing.at.fraction, landing.weight);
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

/* Filtered projections, or some rows of them, to be added to one plane of a volume. */
typedef struct ScintDeposit {
  int count; /* 1 or 2 */
  ScintBackView views[2];
  ScintImage from[2];
  ScintImage to;
} ScintDeposit;

/* Without branches, so that a GPU thread has the loads of several points in flight. */
SCINT_INLINE float scint_row_sample(const ScintImage *image, ScintCrossing bin, int row) {
  const unsigned inside = scint_clamp(row, 0, image->height - 1),
                 width = (int)inside == row ? image->width : 0;
  const float *first =
      (const float *)(image->data + (size_t)inside * (unsigned)image->pitch) + bin.index;
  return scint_between((unsigned)bin.index < width ? first[0] : 0,
                       (unsigned)bin.index + 1 < width ? first[1] : 0, bin.fraction);
}

/* Where a voxel falls on a projection, and what that sample weighs. */
typedef struct {
  ScintCrossing bin, row;
  float weight;
} ScintImpact;

SCINT_INLINE ScintImpact scint_impact(const ScintDeposit *deposit, int i, int column, int line) {
  const ScintBackView *view = &deposit->views[i];
  const float x = scint_from_middle(column, deposit->to.width),
              y = scint_from_middle(line, deposit->to.height),
              scale = scint_magnification(view, x, y);
  const ScintImpact impact = {
      scint_crossing_at(scint_form_at(view->bin, x, y) * scale, (float)deposit->from[i].width),
      scint_crossing_at(scint_form_at(view->row, x, y) * scale, (float)deposit->from[i].height),
      view->gain * scale * scale};
  return impact;
}

SCINT_INLINE float scint_impact_sample(const ScintImage *from, ScintImpact at) {
  return at.weight * scint_between(scint_row_sample(from, at.bin, at.row.index),
                                   scint_row_sample(from, at.bin, at.row.index + 1),
                                   at.row.fraction);
}
