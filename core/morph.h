/* Flat grey-level morphology. */
#pragma once

#include "core/fusion.h"
#include "core/operator.h"

typedef enum { SCINT_REFLECT_AUTO, SCINT_REFLECT_NEVER, SCINT_REFLECT_ALWAYS } ScintReflect;

typedef struct {
  ScintMorphOp op;
  ScintMaskSettings mask;
  int iterations;
  ScintReflect reflect;
} ScintMorphSettings;

extern const ScintOperator scint_morph_operator;
