/* Owns everything that one instance of an operator allocates, so that operators need no clean-up
 * code. Failures are recorded in the queue. */
#pragma once

#include "core/queue.h"

G_BEGIN_DECLS

struct ScintWorkspace {
  ScintQueue *queue;
  const ScintBackend *backend;
  size_t device_bytes;
  GArray *cleanups;
  GPtrArray *allocations;
};

ScintWorkspace *scint_workspace_new(ScintDevice device);

/* Waits for the queue first. */
void scint_workspace_free(ScintWorkspace *workspace);

void *scint_workspace_alloc(ScintWorkspace *workspace, size_t bytes);
void *scint_workspace_zeros(ScintWorkspace *workspace, size_t bytes);
void *scint_workspace_upload(ScintWorkspace *workspace, const void *table, size_t bytes);
ScintImage scint_workspace_image(ScintWorkspace *workspace, ScintSample sample, int width,
                                 int height);

/* Returns `data`, which the workspace now owns. */
void *scint_workspace_adopt(ScintWorkspace *workspace, void *data, GDestroyNotify destroy);

/* A zeroed structure in host memory. */
#define SCINT_WORKSPACE_NEW(workspace, Type)                                                       \
  ((Type *)scint_workspace_adopt(workspace, g_new0(Type, 1), g_free))

G_END_DECLS
