#include "cpu/pyramid.h"

/* Outputs that are summed side by side, in registers. Every pitch is a multiple of it. */
#define RUN 32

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
  for (int x = 0; x < 2 * width; x++) {
    const ScintDoubling columns = scint_doubling(pyramid->upscale, x, width);
    out[x] = scint_blend(scratch[columns.before], scratch[columns.after], columns.weight);
  }
}

SCINT_VECTORISED static void weighted_sum(float *out, const float *const *rows,
                                          const ScintGaussian *blur, int count) {
  for (int x = 0; x < count; x += RUN) {
    float sums[RUN] = {0};
    for (int k = 0; k <= 2 * blur->radius; k++) {
      const float *in = rows[k] + x, tap = blur->taps[k];
#pragma omp simd
      for (int i = 0; i < RUN; i++)
        sums[i] = fmaf(tap, in[i], sums[i]);
    }
    memcpy(out + x, sums, sizeof sums);
  }
}

static void blur_row(const ScintOctave *octave, const ScintGaussian *blur, int from, int y,
                     float *scratch, float *out) {
  const int radius = blur->radius, width = octave->width;
  const float *rows[2 * SCINT_MAX_BLUR_RADIUS + 1];
  float *middle = scratch + SCINT_MAX_BLUR_RADIUS;
  for (int k = -radius; k <= radius; k++)
    rows[k + radius] = scint_level_row(octave, from, scint_mirror(y + k, octave->height));
  weighted_sum(middle, rows, blur, width);
  for (int k = 1; k <= radius; k++)
    middle[-k] = middle[scint_mirror(-k, width)];
  for (int x = width; x < octave->pitch + radius; x++)
    middle[x] = middle[scint_mirror(x, width)];
  for (int k = -radius; k <= radius; k++)
    rows[k + radius] = middle + k;
  weighted_sum(out, rows, blur, width);
}

/* Whole runs are summed, so padding must hold plain numbers. */
static void clear_padding(const ScintOctave *octave, float *row) {
  memset(row + octave->width, 0, (octave->pitch - octave->width) * sizeof *row);
}

static void halve_row(const ScintOctave *next, const float *row, int y) {
  float *out = scint_level_row(next, 0, y);
  for (ptrdiff_t x = 0; x < next->width; x++)
    out[x] = row[2 * x];
  clear_padding(next, out);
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
        double_row(pyramid, image, y, own, out);
      clear_padding(&pyramid->octaves[0], out);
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
