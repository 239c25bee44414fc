#include "cpu/shortlist.h"

static void free_list(void *data) {
  g_mutex_clear(&((ScintShortlist *)data)->lock);
  g_free(data);
}

ScintShortlist *scint_shortlist_new(ScintWorkspace *workspace, uint32_t limit) {
  ScintShortlist *list = scint_workspace_adopt(workspace, g_new0(ScintShortlist, 1), free_list);
  g_mutex_init(&list->lock);
  list->limit = limit;
  list->entries = scint_workspace_alloc(workspace, sizeof(ScintRanked) * 2 * limit);
  return list;
}

void scint_shortlist_empty(ScintShortlist *list) {
  list->count = list->found = 0;
  list->is_cut = false;
}

static int compare(const void *a, const void *b) {
  return scint_ranked_compare(a, b);
}

void scint_shortlist_sort(ScintShortlist *list) {
  qsort(list->entries, list->count, sizeof(ScintRanked), compare);
  list->is_cut = list->count >= list->limit;
  list->count = MIN(list->count, list->limit);
}

void scint_shortlist_add(ScintShortlist *list, const ScintRanked *entry) {
  SCINT_HOLD(&list->lock);
  list->found++;
  if (list->count == 2 * list->limit)
    scint_shortlist_sort(list);
  if (!list->is_cut || scint_ranked_compare(entry, &list->entries[list->limit - 1]) < 0)
    list->entries[list->count++] = *entry;
}
