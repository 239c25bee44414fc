/* The only steps of morphology that depend on the sample type. `count` is in samples. */
#pragma once

#include "core/image.h"

typedef struct {
  /* The value of the empty set. */
  void (*fill)(void *to, int count);
  /* Copies, with NaN replaced by that value, so that `pick` never meets one. */
  void (*load)(void *to, const void *from, int count);
  /* The extreme of four. `to` may equal or precede any of them in one array. */
  void (*pick)(void *to, const void *const from[4], int count);
  /* `to` may be either operand. */
  void (*subtract)(void *to, const void *a, const void *b, int count);
} ScintMorphRows;

const ScintMorphRows *scint_morph_rows(ScintSample sample, bool dilate);
