/* Keeps the first few of any number of results. */
#pragma once

#include "core/rank_math.h"
#include "core/workspace.h"

typedef struct {
  ScintRanked *entries; /* room for twice the limit; the later half is dropped when it fills */
  uint32_t limit, count, found;
  bool is_cut; /* so that nothing after entry limit - 1 can stay */
  GMutex lock;
} ScintShortlist;

ScintShortlist *scint_shortlist_new(ScintWorkspace *workspace, uint32_t limit);
void scint_shortlist_empty(ScintShortlist *list);

/* Thread-safe. */
void scint_shortlist_add(ScintShortlist *list, const ScintRanked *entry);

/* Leaves no more than the limit, in order. */
void scint_shortlist_sort(ScintShortlist *list);
