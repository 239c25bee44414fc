#include "cpu/pyramid.h"

/* As many sums as stay in registers: Arm's are half as wide, but twice as many. */
constexpr int STRETCH = 64;

size_t scint_cpu_pyramid_scratch(const ScintScaleSpace *space) {
  return (space->pyramid.octaves[0].pitch + 2 * SCINT_MAX_BLUR_RADIUS) * sizeof(float);
}

SCINT_INLINE void scale_samples(const ScintPyramid *pyramid, const ScintImage *image,
                                ScintSample sample, int y, float *restrict out) {
  const uint8_t *row = scint_image_row(image, y);
  const float low = pyramid->range->low, gain = scint_sift_gain(pyramid->range);
  const float invalid = pyramid->invalid;
  for (int x = 0; x < image->width; x++)
    out[x] = scint_sift_scale(scint_load_sample(row, sample, x), low, gain, invalid);
}

SCINT_VECTORISED static void scale_row(const ScintPyramid *pyramid, const ScintImage *image, int y,
                                       float *out) {
  SCINT_WITH_SAMPLE(image->sample, sample, scale_samples(pyramid, image, sample, y, out));
}

SCINT_VECTORISED static void double_row(const ScintPyramid *pyramid, const ScintImage *image, int y,
                                        float *restrict scratch, float *restrict out) {
  const ScintDoubling rows = scint_doubling(pyramid->upscale, y, image->height);
  const int width = image->width;
  scale_row(pyramid, image, rows.before, scratch);
  scale_row(pyramid, image, rows.after, scratch + width);
  for (int x = 0; x < width; x++)
    scratch[x] = scint_blend(scratch[x], scratch[width + x], rows.weight);
  /* With the ends repeated, every even column is blended alike, and every odd one. */
  scratch[-1] = scratch[0];
  scratch[width] = scratch[width - 1];
  const ScintDoubling even = scint_doubling(pyramid->upscale, 2, 3);
  const ScintDoubling odd = scint_doubling(pyramid->upscale, 3, 3);
  for (ptrdiff_t x = 0; x < width; x++) {
    const float *near = scratch + x - 1;
    out[2 * x] = scint_blend(near[even.before], near[even.after], even.weight);
    out[2 * x + 1] = scint_blend(near[odd.before], near[odd.after], odd.weight);
  }
}

SCINT_INLINE void sum_stretch(float *out, const float *const *rows, const ScintGaussian *blur,
                              int x, int count) {
  float sums[STRETCH] = {};
  for (int k = 0; k <= 2 * blur->radius; k++)
#pragma omp simd
    for (int i = 0; i < count; i++)
      sums[i] = fmaf(blur->taps[k], rows[k][x + i], sums[i]);
  memcpy(out + x, sums, count * sizeof *out);
}

/* The last stretch overlaps the one before it. */
SCINT_VECTORISED static void weighted_sum(float *restrict out, const float *const *rows,
                                          const ScintGaussian *blur, int count) {
  if (count < STRETCH)
    sum_stretch(out, rows, blur, 0, count);
  else
    for (int x = 0; x < count; x += STRETCH)
      sum_stretch(out, rows, blur, MIN(x, count - STRETCH), STRETCH);
}

static void blur_row(const ScintOctave *octave, const ScintGaussian *blur, int from, int y,
                     float *scratch, float *out) {
  const int radius = blur->radius, width = octave->width;
  const float *rows[2 * SCINT_MAX_BLUR_RADIUS + 1] = {};
  float *middle = scratch + SCINT_MAX_BLUR_RADIUS;
  for (int k = 0; k <= 2 * radius; k++)
    rows[k] = scint_level_row(octave, from, scint_mirror(y + k - radius, octave->height));
  weighted_sum(middle, rows, blur, width);
  for (int k = 1; k <= radius; k++)
    middle[-k] = middle[scint_mirror(-k, width)];
  for (int x = width; x < width + radius; x++)
    middle[x] = middle[scint_mirror(x, width)];
  for (int k = 0; k <= 2 * radius; k++)
    rows[k] = middle + k - radius;
  weighted_sum(out, rows, blur, width);
}

static void halve_row(const ScintOctave *next, const float *row, int y) {
  float *out = scint_level_row(next, 0, y);
  for (ptrdiff_t x = 0; x < next->width; x++)
    out[x] = row[2 * x];
}

void scint_cpu_build_pyramid(const ScintScaleSpace *space, const ScintImage *image,
                             const ScintThreadScratch *scratch) {
  const ScintPyramid *pyramid = &space->pyramid;
#pragma omp parallel num_threads(scratch->threads)
  {
    float *own = scint_own_scratch(scratch);
#pragma omp for
    for (int y = 0; y < pyramid->octaves[0].height; y++) {
      float *out = scint_level_row(&pyramid->octaves[0], SCINT_INPUT_LEVEL, y);
      if (pyramid->upscale == SCINT_UPSCALE_NONE)
        scale_row(pyramid, image, y, out);
      else
        double_row(pyramid, image, y, own + 1, out);
    }
    for (int o = 0; o < pyramid->n_octaves; o++)
      for (int level = o == 0 ? 0 : 1; level < pyramid->layers + 3; level++) {
        const ScintOctave *octave = &pyramid->octaves[o];
        const bool seeds_next = level == pyramid->layers && o + 1 < pyramid->n_octaves;
#pragma omp for
        for (int y = 0; y < octave->height; y++) {
          float *out = scint_level_row(octave, level, y);
          blur_row(octave, &space->blurs[level], scint_source_level(level), y, own, out);
          if (seeds_next && y % 2 == 0 && y / 2 < octave[1].height)
            halve_row(octave + 1, out, y / 2);
        }
      }
  }
}
