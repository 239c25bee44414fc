/* EGL images as CUDA memory. Only builds with NVMM have this. */
#pragma once

#include "core/queue.h"

G_BEGIN_DECLS

typedef struct {
  void *resource;
  bool in_arrays;
  size_t n_planes;
  void *planes[SCINT_MAX_PLANES]; /* device pointers, or else CUDA arrays */
} ScintEglFrame;

/* A failure is recorded in the queue, and leaves nothing to unregister. */
ScintEglFrame scint_egl_register(ScintQueue *queue, void *image);

/* No work may still use the frame. */
void scint_egl_unregister(ScintDevice device, const ScintEglFrame *frame);

G_END_DECLS
