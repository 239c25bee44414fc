#include "core/workspace.h"

typedef struct {
  void *data;
  GDestroyNotify destroy;
} Cleanup;

ScintWorkspace *scint_workspace_new(ScintDevice device) {
  ScintWorkspace *workspace = g_new0(ScintWorkspace, 1);
  workspace->queue = scint_queue_new(device);
  workspace->backend = device.backend;
  workspace->cleanups = g_array_new(false, false, sizeof(Cleanup));
  workspace->allocations = g_ptr_array_new();
  return workspace;
}

void scint_workspace_free(ScintWorkspace *workspace) {
  const ScintDevice device = workspace->queue->device;
  scint_queue_free(workspace->queue);
  for (guint i = 0; i < workspace->cleanups->len; i++) {
    const Cleanup *cleanup = &g_array_index(workspace->cleanups, Cleanup, i);
    cleanup->destroy(cleanup->data);
  }
  for (guint i = 0; i < workspace->allocations->len; i++)
    device.backend->free(device, SCINT_ON_DEVICE, workspace->allocations->pdata[i]);
  g_array_unref(workspace->cleanups);
  g_ptr_array_unref(workspace->allocations);
  g_free(workspace);
}

void *scint_workspace_alloc(ScintWorkspace *workspace, size_t bytes) {
  void *memory = workspace->backend->alloc(workspace->queue, SCINT_ON_DEVICE, MAX(bytes, 1));
  if (memory) {
    g_ptr_array_add(workspace->allocations, memory);
    workspace->device_bytes += bytes;
  }
  return memory;
}

void *scint_workspace_zeros(ScintWorkspace *workspace, size_t bytes) {
  void *memory = scint_workspace_alloc(workspace, bytes);
  if (memory)
    workspace->backend->zero(workspace->queue, memory, bytes);
  return memory;
}

void *scint_workspace_upload(ScintWorkspace *workspace, const void *table, size_t bytes) {
  void *memory = scint_workspace_alloc(workspace, bytes);
  if (memory && bytes > 0) {
    workspace->backend->copy(workspace->queue, memory, bytes, table, bytes, bytes, 1);
    scint_queue_finish(workspace->queue);
  }
  return memory;
}

ScintImage scint_workspace_image(ScintWorkspace *workspace, ScintSample sample, int width,
                                 int height) {
  const size_t pitch = scint_pitch_for((size_t)width * scint_sample_size(sample));
  return (ScintImage){scint_workspace_alloc(workspace, pitch * height), (ptrdiff_t)pitch, width,
                      height, sample};
}

void *scint_workspace_adopt(ScintWorkspace *workspace, void *data, GDestroyNotify destroy) {
  const Cleanup cleanup = {data, destroy};
  g_array_append_val(workspace->cleanups, cleanup);
  return data;
}
