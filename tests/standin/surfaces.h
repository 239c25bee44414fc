/* Between ordinary frames and the stand-in's surfaces. */
#pragma once

#include <gst/video/video.h>

#include "tests/standin/standin.h"
#include "tests/support/rig.h"

typedef struct {
  NvBufSurfaceMemType type;
  NvBufSurfaceLayout layout;
  int excess; /* columns and rows beyond the frame's */
} SurfaceKind;

/* As a camera would send it. Releasing the buffer destroys the surface. */
GstBuffer *surface_from_frame(GstBuffer *frame, const GstVideoInfo *info, SurfaceKind kind);

/* As an encoder would read it. */
GstBuffer *frame_from_surface(GstBuffer *buffer, const GstVideoInfo *info);

NvBufSurface *surface_of(GstBuffer *buffer);
