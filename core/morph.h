/* Flat grey-level morphology. */
#pragma once

#include "core/mask.h"
#include "core/operator.h"

typedef enum {
  SCINT_ERODE,
  SCINT_DILATE,
  SCINT_OPEN,
  SCINT_CLOSE,
  SCINT_GRADIENT,
  SCINT_TOPHAT,
  SCINT_BLACKHAT
} ScintMorphOp;

typedef enum { SCINT_REFLECT_AUTO, SCINT_REFLECT_NEVER, SCINT_REFLECT_ALWAYS } ScintReflect;

typedef struct {
  ScintMorphOp op;
  ScintMaskSettings mask;
  ScintReflect reflect;
} ScintMorphSettings;

extern const ScintOperator scint_morph_operator;
