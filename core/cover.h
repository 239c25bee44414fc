/* Covers a thick mask with copies of one solid box, its core. One pass finds the extreme under the
 * core at every position, and the mask then takes one look for each copy instead of two for each
 * row. What the core cannot reach stays as it was, so the shape is exact. */
#pragma once

#include "core/mask.h"

typedef struct {
  ScintMask corners; /* the last entry of each copy */
  ScintMask rest;
} ScintCover;

/* Free with g_free(). */
ScintCover *scint_cover_new(const ScintMask *mask, int core_width, int core_height);
