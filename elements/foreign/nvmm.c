/* memory:NVMM, the buffers of Jetson's cameras and codecs and of DeepStream. Mapping one gives an
 * NvBufSurface that describes the frame. */
#include "elements/foreign/kind.h"
#include "elements/foreign/nvmmpool.h"
#include "elements/foreign/surface.h"

typedef struct {
  GstBuffer *buffer;
  GstMapInfo map;
  bool acquired;
} Mapping;

static void unmap(void *data) {
  g_autofree Mapping *mapping = data;
  if (mapping->acquired)
    gst_scint_surface_release((NvBufSurface *)mapping->map.data);
  gst_buffer_unmap(mapping->buffer, &mapping->map);
  gst_buffer_unref(mapping->buffer);
}

static bool check_descriptor(const GstMapInfo *map, GError **error) {
  const NvBufSurface *surface = (const NvBufSurface *)map->data;
  /* No descriptor comes near this size, whereas a frame of pixels under the wrong caps does. */
  const size_t most = 4096;
  if (map->size < sizeof *surface || map->size > most || !surface->surfaceList ||
      !surface->batchSize)
    return SCINT_FAIL(error, FORMAT,
                      "The caps say memory:NVMM, but the buffer holds no NvBufSurface. Correct the "
                      "caps, or rebuild Scint for this JetPack.");
  if (surface->numFilled > 1)
    return SCINT_FAIL(error, FORMAT,
                      "The buffer is a batch of %u frames, and Scint takes one at a time. Put "
                      "nvstreamdemux before it, or set batch-size=1 on nvstreammux.",
                      surface->numFilled);
  return true;
}

static void describe_planes(ScintLoan *loan, const NvBufSurfaceParams *frame) {
  const NvBufSurfacePlaneParams *planes = &frame->planeParams;
  loan->width = (int)frame->width;
  loan->height = (int)frame->height;
  loan->n_planes = planes->num_planes;
  for (size_t i = 0; i < MIN(loan->n_planes, SCINT_MAX_PLANES); i++) {
    loan->planes.pitch[i] = planes->pitch[i];
    loan->bytes[i] = (size_t)planes->pitch[i] * planes->height[i];
  }
}

static bool open_through_egl(Mapping *mapping, ScintQueue *queue, ScintLoan *loan, GError **error) {
  const ScintEglFrame *frame =
      gst_scint_surface_acquire((NvBufSurface *)mapping->map.data, queue, error);
  if (!frame)
    return false;
  mapping->acquired = loan->in_our_context = true;
  loan->in_arrays = frame->in_arrays;
  for (size_t i = 0; i < frame->n_planes; i++)
    loan->planes.data[i] = frame->planes[i];
  return true;
}

static bool open_pointer(const NvBufSurfaceParams *frame, ScintLoan *loan, GError **error) {
  if (frame->layout != NVBUF_LAYOUT_PITCH)
    return SCINT_FAIL(
        error, FORMAT,
        "The NVMM surface is block-linear CUDA memory. Have nvvidconv deliver the pitch layout.");
  for (size_t i = 0; frame->dataPtr && i < MIN(loan->n_planes, SCINT_MAX_PLANES); i++)
    loan->planes.data[i] = (uint8_t *)frame->dataPtr + frame->planeParams.offset[i];
  return true;
}

static bool open_surface(GstBuffer *buffer, GstMapFlags, ScintQueue *queue, ScintLoan *loan,
                         GError **error) {
  GstMapInfo map;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
    return SCINT_FAIL(
        error, FORMAT,
        "An NVMM buffer cannot be mapped. Have the source deliver plain video/x-raw.");
  Mapping *mapping = g_memdup2(&(Mapping){gst_buffer_ref(buffer), map, false}, sizeof(Mapping));
  *loan = (ScintLoan){.give_back = unmap, .data = mapping};
  if (!check_descriptor(&map, error))
    return false;
  const NvBufSurface *surface = (const NvBufSurface *)map.data;
  describe_planes(loan, surface->surfaceList);
  switch (gst_scint_surface_type(surface)) {
  case NVBUF_MEM_SURFACE_ARRAY:
    return open_through_egl(mapping, queue, loan, error);
  case NVBUF_MEM_CUDA_DEVICE:
  case NVBUF_MEM_CUDA_PINNED:
  case NVBUF_MEM_CUDA_UNIFIED:
    return open_pointer(surface->surfaceList, loan, error);
  default:
    return SCINT_FAIL(error, FORMAT,
                      "The NVMM surface has memory type %d, which Scint does not know. Set "
                      "nvbuf-memory-type upstream to a surface array or a CUDA type.",
                      (int)surface->memType);
  }
}

static GstBufferPool *new_pool(GstElement *, ScintQueue *queue, GError **) {
  return gst_scint_nvmm_pool_new(queue->device);
}

static const char *const outputs[] = {"NV12", "RGBA", NULL};

const GstScintForeignKind gst_scint_nvmm = {
    .feature = "memory:NVMM", .outputs = outputs, .open = open_surface, .new_pool = new_pool};
