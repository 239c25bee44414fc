/* Frames in files: TIFF stacks, numbered TIFF files, and HDF5. They are read one at a time. */
#pragma once

#include "core/image.h"
#include "core/view.h"

typedef struct {
  uint32_t source; /* the reader's: which file or data set, and where in it */
  uint64_t place, raw_offset;
  ScintRole role;
  int index;      /* among the projections */
  double degrees; /* NaN: unknown */
} ScintPage;

typedef struct ScintStack ScintStack;

/* The first member of each reader's own. */
struct ScintStack {
  char *location;
  int width, height;
  ScintSample sample; /* the smallest that suits; a float stack may be read as doubles too */
  GArray *pages;
  GError *damage; /* what ends the stack early, to be reported after its last good page */
  bool (*read)(ScintStack *stack, const ScintPage *page, const ScintImage *to, GError **error);
  void (*close)(ScintStack *stack);
};

/* `dataset` may be NULL. An open stack has at least one page. */
ScintStack *scint_stack_open(const char *location, const char *dataset, GError **error);
void scint_stack_close(ScintStack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScintStack, scint_stack_close)

bool scint_stack_read(ScintStack *stack, guint index, const ScintImage *to, GError **error);

static inline ScintPage *scint_stack_page(const ScintStack *stack, guint index) {
  return &g_array_index(stack->pages, ScintPage, index);
}
