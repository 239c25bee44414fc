/* Structuring elements: named shapes and typed ones. */
#pragma once

#include "core/common.h"

G_BEGIN_DECLS

#define SCINT_MAX_MASK 255

typedef enum { SCINT_SHAPE_RECT, SCINT_SHAPE_CROSS, SCINT_SHAPE_ELLIPSE } ScintShape;

typedef struct {
  ScintShape shape;
  int size;
  int width, height;      /* 0: `size` */
  char *text;             /* overrides the shape */
  int anchor_x, anchor_y; /* -1: the middle */
} ScintMaskSettings;

typedef struct {
  int width, height, anchor_x, anchor_y;
  bool set[SCINT_MAX_MASK][SCINT_MAX_MASK];
} ScintMask;

/* Free with g_free(). */
ScintMask *scint_mask_new(const ScintMaskSettings *settings, GError **error);

/* Negates every offset. */
void scint_mask_reflect(ScintMask *mask);

G_END_DECLS
