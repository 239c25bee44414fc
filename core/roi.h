/* Clears what lies outside a circle or a mask. */
#pragma once

#include "core/file.h"
#include "core/operator.h"

typedef struct {
  double diameter;     /* 0: the shorter side */
  char *center;        /* NULL: the frame's */
  ScintFile *location; /* of a ScintBitmap, which replaces the circle */
} ScintRoiSettings;

extern const ScintOperator scint_roi_operator;
