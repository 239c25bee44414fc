/* Operators made of one grey reconstruction. */
#pragma once

#include "core/operator.h"

typedef enum {
  SCINT_FILL_HOLES,
  SCINT_CLEAR_BORDER,
  SCINT_H_MAXIMA,
  SCINT_H_MINIMA
} ScintGeodesicOp;

typedef struct {
  ScintGeodesicOp op;
  double h;
  int connectivity; /* 0: 4 for filling, else 8 */
} ScintGeodesicSettings;

static inline bool scint_geodesic_gives_mask(ScintGeodesicOp op) {
  return op >= SCINT_H_MAXIMA;
}

extern const ScintOperator scint_geodesic_operator;
