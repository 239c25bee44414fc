/* Results as JSON lines. The text is the same in every locale. */
#pragma once

#include "core/common.h"
#include "core/records.h"

typedef struct {
  uint64_t index;
  bool has_pts;
  uint64_t pts;
  uint32_t width, height;
  const ScintResultsHeader *keypoints, *range; /* each may be NULL */
} ScintFrameResults;

GString *scint_json_line(const ScintFrameResults *results);
