/* An NvBufSurface of the SURFACE_ARRAY type as CUDA memory. Thread-safe. */
#pragma once

#include <nvbufsurface.h>

#include "core/egl.h"

/* The result lasts until the matching release. */
const ScintEglFrame *gst_scint_surface_acquire(NvBufSurface *surface, ScintQueue *queue,
                                               GError **error);
void gst_scint_surface_release(NvBufSurface *surface);

/* DEFAULT means a different type on each platform; only a CUDA type has a pointer and no file. */
static inline NvBufSurfaceMemType gst_scint_surface_type(const NvBufSurface *surface) {
  if (surface->memType != NVBUF_MEM_DEFAULT)
    return surface->memType;
  return (int)surface->surfaceList->bufferDesc > 0 ? NVBUF_MEM_SURFACE_ARRAY
                                                   : NVBUF_MEM_CUDA_DEVICE;
}
