/* Structuring elements: named shapes, typed ones and those from files. */
#pragma once

#include "core/file.h"

G_BEGIN_DECLS

#define SCINT_MAX_MASK 255
#define SCINT_MAX_TURNS 256

typedef enum {
  SCINT_SHAPE_RECT,
  SCINT_SHAPE_CROSS,
  SCINT_SHAPE_ELLIPSE,
  SCINT_SHAPE_LINE
} ScintShape;

typedef struct {
  ScintShape shape;
  int size;
  int width, height;      /* 0: `size` */
  double angle;           /* of a line */
  char *text;             /* either of these two overrides the shape */
  ScintFile *location;    /* of a ScintBitmap */
  int anchor_x, anchor_y; /* -1: the middle */
} ScintMaskSettings;

typedef struct {
  int width, height, anchor_x, anchor_y;
  bool set[SCINT_MAX_MASK][SCINT_MAX_MASK];
} ScintMask;

/* The ScintMasks that take turns; at least one. */
GPtrArray *scint_masks_new(const ScintMaskSettings *settings, GError **error);

/* Repeating a solid box about its anchor equals a larger box. Grows the mask as far as that is
 * exact, and returns how often it must still be applied. */
int scint_mask_absorb_iterations(ScintMask *mask, int iterations);

/* Negates every offset. */
void scint_mask_reflect(ScintMask *mask);

G_END_DECLS
