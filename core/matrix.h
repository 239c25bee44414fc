/* The affine map from one colour model's 8-bit components to another's. */
#pragma once

#include "core/picture.h"

/* Three weights and an offset for each output, in units of 2^-16. The offset also rounds. */
typedef struct {
  int rows[3][4];
} ScintColourMatrix;

/* Grey counts as RGB. */
ScintColourMatrix scint_colour_matrix(const ScintFormat *from, const ScintFormat *to);
