/* Point maths of projection by the Fourier slice theorem. The frame is transformed on a grid twice
 * as fine, that spectrum is interpolated along each view's line, and each line is transformed back.
 */
#pragma once

#include "core/image.h"

/* Interpolation is by the "exponential of semicircle" of Barnett, Magland and af Klinteberg. */
#define SCINT_FOURIER_TAPS 5

typedef struct {
  float real, imaginary;
} __attribute__((aligned(8))) ScintComplex;

typedef struct {
  float step_x, step_y; /* grid cells from one frequency to the next */
  double turns;         /* of phase, from one frequency to the next */
  float gain;
} ScintSpoke;

typedef enum { SCINT_FOURIER_PAD, SCINT_FOURIER_GATHER } ScintFourierStep;

typedef struct ScintFourier {
  ScintFourierStep step;
  ScintImage frame;
  const float *column_gains, *row_gains; /* undo the interpolation's fall-off */
  int grid_width, grid_height;
  float *grid; /* zero outside the frame, whose centre is at its corner */
  ScintComplex *spectrum;
  int n_views, period, supersampling; /* a line's period is in bins */
  const ScintSpoke *spokes;
  ScintComplex *lines;
} ScintFourier;

SCINT_INLINE float scint_fourier_tap(float cells) {
  const float z = cells * (2.f / SCINT_FOURIER_TAPS);
  return expf(2.3f * SCINT_FOURIER_TAPS * (sqrtf(fmaxf(1 - z * z, 0)) - 1));
}

/* An index from -size up. */
SCINT_INLINE int scint_wrap(int index, int size) {
  return index < 0 ? index + size : index;
}

SCINT_INLINE void scint_fourier_pad(const ScintFourier *f, int x, int y) {
  const size_t row = scint_wrap(y - f->frame.height / 2, f->grid_height);
  f->grid[row * f->grid_width + scint_wrap(x - f->frame.width / 2, f->grid_width)] =
      scint_image_at(&f->frame, x, y) * f->column_gains[x] * f->row_gains[y];
}

/* Only half the spectrum is stored; the rest is its conjugate, mirrored. */
SCINT_INLINE ScintComplex scint_spectrum_at(const ScintFourier *f, float x, float y) {
  const int left = (int)ceilf(x - SCINT_FOURIER_TAPS / 2.f),
            top = (int)ceilf(y - SCINT_FOURIER_TAPS / 2.f), half = f->grid_width / 2;
  float down[SCINT_FOURIER_TAPS];
  for (int j = 0; j < SCINT_FOURIER_TAPS; j++)
    down[j] = scint_fourier_tap((float)(top + j) - y);
  ScintComplex sum = {0, 0};
  for (int i = 0; i < SCINT_FOURIER_TAPS; i++) {
    const int column = scint_wrap(left + i, f->grid_width), sign = column > half ? -1 : 1;
    const ScintComplex *cells = f->spectrum + (column > half ? f->grid_width - column : column);
    ScintComplex part = {0, 0};
    for (int j = 0; j < SCINT_FOURIER_TAPS; j++) {
      const ScintComplex cell =
          cells[(size_t)scint_wrap(sign * (top + j), f->grid_height) * (half + 1)];
      part.real = fmaf(down[j], cell.real, part.real);
      part.imaginary = fmaf(down[j], cell.imaginary, part.imaginary);
    }
    const float across = scint_fourier_tap((float)(left + i) - x);
    sum.real = fmaf(across, part.real, sum.real);
    sum.imaginary = fmaf(across * (float)sign, part.imaginary, sum.imaginary);
  }
  return sum;
}

/* Frequency k of a view. The frame has none past its own Nyquist limit. */
SCINT_INLINE void scint_fourier_gather(const ScintFourier *f, int k, int view) {
  const ScintSpoke *spoke = &f->spokes[view];
  const float x = (float)k * spoke->step_x, y = (float)k * spoke->step_y;
  ScintComplex value = {0, 0};
  if (fabsf(x) <= 0.500001f * (float)f->grid_width && fabsf(y) <= 0.500001f * (float)f->grid_height)
    value = scint_spectrum_at(f, x, y);
  const double turns = k * spoke->turns;
  const ScintDirection shift = scint_direction((float)(turns - rint(turns)));
  const float cycles = (float)k / (float)f->period, rays = (float)f->supersampling;
  const float gain =
      spoke->gain * (k && rays > 1 ? scint_direction(cycles / 2).sine /
                                         (rays * scint_direction(cycles / 2 / rays).sine)
                                   : 1);
  const ScintComplex shifted = {
      gain * (value.real * shift.cosine - value.imaginary * shift.sine),
      2 * k == f->period ? 0 : gain * (value.real * shift.sine + value.imaginary * shift.cosine)};
  f->lines[(size_t)view * (f->period / 2 + 1) + k] = shifted;
}

SCINT_INLINE int scint_fourier_columns(const ScintFourier *f, ScintFourierStep step) {
  return step == SCINT_FOURIER_PAD ? f->frame.width : f->period / 2 + 1;
}

SCINT_INLINE int scint_fourier_rows(const ScintFourier *f, ScintFourierStep step) {
  return step == SCINT_FOURIER_PAD ? f->frame.height : f->n_views;
}

SCINT_INLINE void scint_fourier_point(const ScintFourier *f, ScintFourierStep step, int column,
                                      int row) {
  if (step == SCINT_FOURIER_PAD)
    scint_fourier_pad(f, column, row);
  else
    scint_fourier_gather(f, column, row);
}
