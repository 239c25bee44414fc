/* A growing array for tables that settings can make huge. Unlike GArray, it survives a lack of
 * memory. */
#pragma once

#include "core/common.h"

/* Starts as zeros. g_free(data) ends it. */
typedef struct {
  void *data;
  size_t count, capacity;
  bool failed; /* an item was lost */
} ScintList;

static inline void scint_list_add(ScintList *list, const void *item, size_t size) {
  if (!list->failed && list->count == list->capacity) {
    const size_t capacity = MAX(2 * list->capacity, 64);
    void *data = capacity <= G_MAXINT ? g_try_realloc_n(list->data, capacity, size) : NULL;
    list->failed = !data;
    list->data = data ? data : list->data;
    list->capacity = data ? capacity : list->capacity;
  }
  if (!list->failed)
    memcpy((char *)list->data + size * list->count++, item, size);
}
