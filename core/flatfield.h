/* Divides out the beam's and the detector's unevenness. */
#pragma once

#include "core/operator.h"

typedef struct {
  char *dark_location, *flat_location;
  gboolean log;
  double invalid;
} ScintFlatFieldSettings;

extern const ScintOperator scint_flatfield_operator;
