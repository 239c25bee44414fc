/* The operations of morphology, and a whole one with a mask so small that one pass can do it. */
#pragma once

#include "core/mask.h"

G_BEGIN_DECLS

#define SCINT_MAX_FUSED_RADIUS 2

typedef enum {
  SCINT_ERODE,
  SCINT_DILATE,
  SCINT_OPEN,
  SCINT_CLOSE,
  SCINT_GRADIENT,
  SCINT_TOPHAT,
  SCINT_BLACKHAT
} ScintMorphOp;

typedef enum {
  SCINT_KEEP_RESULT,
  SCINT_RESULT_MINUS_OTHER,
  SCINT_OTHER_MINUS_RESULT
} ScintSubtraction;

/* Whether the second step works on the result of the first. */
SCINT_INLINE bool scint_morph_is_chained(ScintMorphOp op) {
  return op > SCINT_DILATE && op != SCINT_GRADIENT;
}

SCINT_INLINE bool scint_morph_dilates_first(ScintMorphOp op) {
  return op == SCINT_DILATE || op == SCINT_CLOSE || op == SCINT_BLACKHAT;
}

/* The other is the erosion for a gradient, and the frame for a hat. */
SCINT_INLINE ScintSubtraction scint_morph_subtraction(ScintMorphOp op) {
  return op < SCINT_GRADIENT  ? SCINT_KEEP_RESULT
         : op == SCINT_TOPHAT ? SCINT_OTHER_MINUS_RESULT
                              : SCINT_RESULT_MINUS_OTHER;
}

typedef struct ScintFusion {
  ScintMorphOp op;
  int radius;
  bool is_box;      /* a sweep would be a fast one too */
  uint32_t taps[2]; /* of erosion and dilation: a bit for each offset in the square, row by row */
} ScintFusion;

/* 0 if the mask reaches too far from its anchor. */
int scint_fusion_radius(const ScintMask *mask);
uint32_t scint_fusion_taps(const ScintMask *mask, int radius);

G_END_DECLS
