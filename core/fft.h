/* Real Fourier transforms of unpadded rows. Each row has width / 2 + 1 frequencies. No kind
 * scales. */
#pragma once

#include "core/common.h"

typedef enum {
  SCINT_FFT_FORWARD_ROWS,
  SCINT_FFT_FORWARD_2D,  /* keeps its input */
  SCINT_FFT_INVERSE_ROWS /* may spoil its input */
} ScintFftKind;

typedef struct ScintFft {
  ScintFftKind kind;
  int width, height; /* from scint_fft_length(), where they are transformed */
} ScintFft;

/* The first even length from this one that has no prime factor above 5. */
static inline int scint_fft_length(int at_least) {
  for (int length = at_least + at_least % 2;; length += 2) {
    int rest = length;
    for (int factor = 2; factor <= 5; factor++)
      while (rest % factor == 0)
        rest /= factor;
    if (rest == 1)
      return length;
  }
}
