#include "tests/standin/surfaces.h"

static void copy_planes(NvBufSurface *surface, GstBuffer *buffer, const GstVideoInfo *info,
                        bool to_surface) {
  GstVideoFrame frame;
  fail_unless(gst_video_frame_map(&frame, (GstVideoInfo *)info, buffer,
                                  to_surface ? GST_MAP_READ : GST_MAP_WRITE));
  for (int i = 0; i < (int)GST_VIDEO_INFO_N_PLANES(info); i++)
    standin_copy(surface, i, frame.data[i], GST_VIDEO_FRAME_PLANE_STRIDE(&frame, i),
                 (size_t)GST_VIDEO_INFO_COMP_WIDTH(info, i) * GST_VIDEO_INFO_COMP_PSTRIDE(info, i),
                 GST_VIDEO_INFO_COMP_HEIGHT(info, i), to_surface);
  gst_video_frame_unmap(&frame);
}

static void destroy(void *surface) {
  NvBufSurfaceDestroy(surface);
}

GstBuffer *surface_from_frame(GstBuffer *frame, const GstVideoInfo *info, SurfaceKind kind) {
  NvBufSurfaceCreateParams wanted = {.memType = kind.type,
                                     .layout = kind.layout,
                                     .colorFormat =
                                         GST_VIDEO_INFO_IS_RGB(info)   ? NVBUF_COLOR_FORMAT_RGBA
                                         : GST_VIDEO_INFO_IS_YUV(info) ? NVBUF_COLOR_FORMAT_NV12
                                                                       : NVBUF_COLOR_FORMAT_GRAY8,
                                     .width = info->width + kind.excess,
                                     .height = info->height + kind.excess};
  NvBufSurface *surface = NULL;
  NvBufSurfaceCreate(&surface, 1, &wanted);
  surface->numFilled = 1;
  copy_planes(surface, frame, info, true);
  return gst_buffer_new_wrapped_full(0, surface, sizeof *surface, 0, sizeof *surface, surface,
                                     destroy);
}

NvBufSurface *surface_of(GstBuffer *buffer) {
  GstMapInfo map;
  fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READ) && map.size == sizeof(NvBufSurface));
  NvBufSurface *surface = (NvBufSurface *)map.data;
  gst_buffer_unmap(buffer, &map);
  return surface;
}

GstBuffer *frame_from_surface(GstBuffer *buffer, const GstVideoInfo *info) {
  NvBufSurface *surface = surface_of(buffer);
  fail_unless(surface->batchSize == 1 && surface->numFilled == 1 &&
              surface->surfaceList->layout == NVBUF_LAYOUT_PITCH);
  fail_unless((int)surface->surfaceList->width == info->width &&
              (int)surface->surfaceList->height == info->height);
  GstBuffer *frame = gst_buffer_new_wrapped(g_malloc0(info->size), info->size);
  copy_planes(surface, frame, info, false);
  return frame;
}
