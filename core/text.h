/* Results as JSON lines or CSV. */
#pragma once

#include "core/kinds.h"

typedef enum { SCINT_JSONL, SCINT_CSV } ScintTextFormat;

typedef struct {
  uint64_t index;
  bool has_pts;
  uint64_t pts;
  uint32_t width, height;                       /* for a frame without results */
  const ScintResultsHeader *kinds[SCINT_KINDS]; /* each may be NULL */
} ScintFrameResults;

/* Starts zeroed. Free `scratch` with g_free(). */
typedef struct {
  ScintTextFormat format;
  bool has_heading; /* it has been written */
  char *scratch;
  size_t scratch_size;
} ScintWriter;

/* One frame's text, which is not terminated. */
char *scint_write_frame(ScintWriter *writer, const ScintFrameResults *frame, size_t *length,
                        GError **error);
