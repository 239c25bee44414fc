/* The reference vectors of tests/vectors. */
#pragma once

#include <json-glib/json-glib.h>

#include "tests/support/frames.h"

typedef struct {
  const char *name;
  JsonObject *parameters, *tolerance;
  const Grid *input, *expected;
  const SampleType *type;
  int planes; /* the input's first dimension */
} Vector;

/* Returns how many cases there were. */
int for_each_vector(const char *operator_name, void (*check)(const Vector *vector));

/* The array that a parameter names. A list is one row, and planes lie one below another. */
Grid *vector_array(const Vector *vector, const char *parameter);
int vector_int(const Vector *vector, const char *parameter);

/* The row that is this keypoint within the vectors' tolerances, or -1. An angle of -1 matches any.
 */
int matching_keypoint(const Grid *rows, const double *keypoint);

/* The share of `want`'s keypoints that `got` has too, within the vectors' tolerances. */
double keypoint_share(const Grid *got, const Grid *want);
