/* Point maths of blobs. Areas are summed at the roots first, to choose the blobs; only those that
 * are chosen get their moments. */
#pragma once

#include "core/forest.h"
#include "core/rank_math.h"

/* Marks a root's tally as an index into the moments. */
#define SCINT_CHOSEN 0x80000000u

typedef struct {
  unsigned long long sum_x, sum_y;
  int left, right, top, bottom;
  uint32_t area;
} ScintMoments;

typedef struct ScintBlobSearch {
  ScintForest forest;
  int width;
  uint32_t min_area, max_area, max_blobs;
  uint32_t *tallies; /* for each node; a root's is its area */
  ScintMoments *moments;
} ScintBlobSearch;

SCINT_INLINE bool scint_is_foreground(float value) {
  return fabsf(value) > 0;
}

SCINT_INLINE uint32_t *scint_tally(const ScintBlobSearch *search, uint32_t node) {
  return &search->tallies[scint_node_slot(&search->forest, node)];
}

/* Whether the node is the root of a blob of a wanted size. The largest come first. */
SCINT_INLINE bool scint_rank_blob(const ScintBlobSearch *search, uint32_t node,
                                  ScintRanked *ranked) {
  const uint32_t area = *scint_tally(search, node);
  const ScintRanked by_area = {{~area, node}};
  *ranked = by_area;
  return area >= search->min_area && area <= search->max_area;
}

SCINT_INLINE ScintRanked scint_in_raster_order(const ScintRanked *by_area) {
  const ScintRanked by_node = {{by_area->words[1]}};
  return by_node;
}

SCINT_INLINE ScintMoments scint_no_moments(void) {
  const ScintMoments none = {0, 0, SCINT_MAX_SIDE, 0, SCINT_MAX_SIDE, 0, 0};
  return none;
}

SCINT_INLINE void scint_choose_blob(const ScintBlobSearch *search, const ScintRanked *by_node,
                                    uint32_t index) {
  uint32_t *tally = scint_tally(search, by_node->words[0]);
  ScintMoments moments = scint_no_moments();
  moments.top = scint_node_row(&search->forest, by_node->words[0]);
  moments.area = *tally;
  search->moments[index] = moments;
  *tally = SCINT_CHOSEN | index;
}

/* NULL unless the root's blob is chosen. */
SCINT_INLINE ScintMoments *scint_moments_of(const ScintBlobSearch *search, uint32_t root) {
  const uint32_t tally = *scint_tally(search, root);
  return tally & SCINT_CHOSEN ? &search->moments[tally ^ SCINT_CHOSEN] : NULL;
}

/* Adds a run to all but the top and the area, which the choice has set. */
SCINT_INLINE void scint_add_run(ScintMoments *moments, int column, int y, uint32_t run) {
  const int first = 32 * column + scint_lowest_bit(run),
            last = 32 * column + scint_highest_bit(run);
  moments->sum_x += (uint32_t)((first + last) * (last - first + 1) / 2);
  moments->sum_y += (uint32_t)(y * (last - first + 1));
  moments->left = scint_min(moments->left, first);
  moments->right = scint_max(moments->right, last);
  moments->bottom = scint_max(moments->bottom, y);
}

SCINT_INLINE ScintBlob scint_blob_record(const ScintMoments *m) {
  const ScintBlob blob = {m->left, m->top, m->right - m->left + 1,     m->bottom - m->top + 1,
                          m->area, 0,      (double)m->sum_x / m->area, (double)m->sum_y / m->area};
  return blob;
}
