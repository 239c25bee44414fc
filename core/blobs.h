/* The connected components of a mask, with their areas, boxes and centroids. */
#pragma once

#include "core/operator.h"
#include "core/rank_math.h"

typedef struct {
  int connectivity;
  int min_area, max_area; /* a max_area of 0: any */
  int max_blobs;
} ScintBlobsSettings;

extern const ScintOperator scint_blobs_operator;
