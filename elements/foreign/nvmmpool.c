#include "elements/foreign/nvmmpool.h"

#include <gst/video/video.h>

#include "elements/foreign/surface.h"

struct _GstScintNvmmPool {
  GstBufferPool parent;
  ScintQueue *queue;
  NvBufSurfaceCreateParams wanted;
};

G_DEFINE_TYPE(GstScintNvmmPool, gst_scint_nvmm_pool, GST_TYPE_BUFFER_POOL)

/* Encoders read the colorimetry from the surface, not from the caps. */
static NvBufSurfaceColorFormat colour_format(const GstVideoInfo *info) {
  const bool full = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
  if (GST_VIDEO_INFO_IS_RGB(info))
    return NVBUF_COLOR_FORMAT_RGBA;
  if (info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT2020)
    return NVBUF_COLOR_FORMAT_NV12_2020;
  if (info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709)
    return full ? NVBUF_COLOR_FORMAT_NV12_709_ER : NVBUF_COLOR_FORMAT_NV12_709;
  return full ? NVBUF_COLOR_FORMAT_NV12_ER : NVBUF_COLOR_FORMAT_NV12;
}

static gboolean set_config(GstBufferPool *pool, GstStructure *config) {
  GstScintNvmmPool *self = GST_SCINT_NVMM_POOL(pool);
  GstCaps *caps = NULL;
  guint least = 0, most = 0;
  GstVideoInfo info;
  if (!gst_buffer_pool_config_get_params(config, &caps, NULL, &least, &most) ||
      !gst_video_info_from_caps(&info, caps))
    return false;
  /* The default type is the one that the platform's own elements expect. */
  self->wanted = (NvBufSurfaceCreateParams){.gpuId = self->queue->device.id,
                                            .width = info.width,
                                            .height = info.height,
                                            .colorFormat = colour_format(&info),
                                            .layout = NVBUF_LAYOUT_PITCH,
                                            .memType = NVBUF_MEM_DEFAULT};
  gst_buffer_pool_config_set_params(config, caps, sizeof(NvBufSurface), least, most);
  return GST_BUFFER_POOL_CLASS(gst_scint_nvmm_pool_parent_class)->set_config(pool, config);
}

static void destroy_surface(void *surface) {
  if (NvBufSurfaceDestroy(surface) != 0)
    g_debug("NvBufSurfaceDestroy failed");
}

static void release_and_destroy_surface(void *surface) {
  gst_scint_surface_release(surface);
  destroy_surface(surface);
}

static GstFlowReturn alloc_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                  GstBufferPoolAcquireParams *) {
  GstScintNvmmPool *self = GST_SCINT_NVMM_POOL(pool);
  NvBufSurface *surface = NULL;
  if (NvBufSurfaceCreate(&surface, 1, &self->wanted) != 0)
    return GST_FLOW_ERROR;
  surface->numFilled = 1;
  /* This spares each frame a registration. If it fails, the frame's own attempt says why. */
  const bool registered = gst_scint_surface_type(surface) == NVBUF_MEM_SURFACE_ARRAY &&
                          gst_scint_surface_acquire(surface, self->queue, NULL);
  *buffer = gst_buffer_new_wrapped_full(0, surface, sizeof *surface, 0, sizeof *surface, surface,
                                        registered ? release_and_destroy_surface : destroy_surface);
  return GST_FLOW_OK;
}

static void finalize(GObject *object) {
  scint_queue_free(GST_SCINT_NVMM_POOL(object)->queue);
  G_OBJECT_CLASS(gst_scint_nvmm_pool_parent_class)->finalize(object);
}

static void gst_scint_nvmm_pool_class_init(GstScintNvmmPoolClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_BUFFER_POOL_CLASS(klass)->set_config = set_config;
  GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = alloc_buffer;
}

static void gst_scint_nvmm_pool_init(GstScintNvmmPool *) {}

GstBufferPool *gst_scint_nvmm_pool_new(ScintDevice device) {
  GstScintNvmmPool *self = gst_object_ref_sink(g_object_new(gst_scint_nvmm_pool_get_type(), NULL));
  self->queue = scint_queue_new(device);
  return GST_BUFFER_POOL(self);
}
