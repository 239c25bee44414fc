/* How results of every kind are put in order and cut to a limit. */
#pragma once

#include "core/common.h"
#include "core/records.h"

#define SCINT_MAX_RESULTS (1 << 22)

/* A result whose words, compared in turn, give its place. No two of a frame are equal. */
#define SCINT_RANK_WORDS 6
typedef struct {
  uint32_t words[SCINT_RANK_WORDS];
} ScintRanked;

SCINT_INLINE int scint_ranked_compare(const ScintRanked *a, const ScintRanked *b) {
  for (int i = 0; i < SCINT_RANK_WORDS; i++)
    if (a->words[i] != b->words[i])
      return a->words[i] < b->words[i] ? -1 : 1;
  return 0;
}

SCINT_INLINE ScintResultsHeader scint_results_header(int width, int height, uint32_t record_size,
                                                     uint32_t count, uint32_t found) {
  const ScintResultsHeader header = {
      count, found, record_size, (uint32_t)width, (uint32_t)height, 0, 0, 0};
  return header;
}
