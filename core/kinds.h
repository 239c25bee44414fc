/* The kinds of result, and reading those that came from elsewhere. */
#pragma once

#include "core/common.h"
#include "core/records.h"

/* Those that have records come first. */
typedef enum {
  SCINT_KEYPOINTS,
  SCINT_PEAKS,
  SCINT_BLOBS,
  SCINT_RANGE,
  SCINT_THRESHOLD,
  SCINT_KINDS
} ScintKind;
#define SCINT_LIST_KINDS SCINT_RANGE

typedef struct {
  const ScintResultsHeader *header; /* NULL: none */
  size_t size;                      /* of the buffer, whatever its header claims */
} ScintResults;

SCINT_INLINE bool scint_results_are_whole(const ScintResults *results, ScintKind kind) {
  if (results->size < sizeof(ScintResultsHeader))
    return false;
  const size_t size = results->header->record_size;
  const size_t expected = kind == SCINT_KEYPOINTS ? sizeof(ScintKeypoint)
                          : kind == SCINT_PEAKS   ? sizeof(ScintPeak)
                          : kind == SCINT_BLOBS   ? sizeof(ScintBlob)
                                                  : 0;
  return (size == expected ||
          (kind == SCINT_KEYPOINTS && size == sizeof(ScintDescribedKeypoint))) &&
         results->header->count * size <= results->size - sizeof(ScintResultsHeader);
}

SCINT_INLINE const uint8_t *scint_record_at(const ScintResultsHeader *header, size_t index) {
  return (const uint8_t *)(header + 1) + index * header->record_size;
}
