/* memory:CUDAMemory, from GStreamer's own CUDA library. */
#define GST_USE_UNSTABLE_API
#include "elements/foreign/kind.h"

#if GST_CHECK_VERSION(1, 24, 0)
#include <gst/cuda/gstcuda.h>
#else
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#endif

typedef struct {
  GstBuffer *buffer;
  GstMapInfo map;
} Mapping;

static bool holds(GstBuffer *buffer) {
  return gst_buffer_n_memory(buffer) == 1 && gst_is_cuda_memory(gst_buffer_peek_memory(buffer, 0));
}

static void unmap(void *data) {
  g_autofree Mapping *mapping = data;
  gst_memory_unmap(mapping->map.memory, &mapping->map);
  gst_buffer_unref(mapping->buffer);
}

static bool open_memory(GstBuffer *buffer, GstMapFlags access, ScintQueue *, ScintLoan *loan,
                        GError **error) {
  GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
  GstMapInfo map;
  if (!gst_memory_map(memory, &map, access | GST_MAP_CUDA))
    return SCINT_FAIL(error, DEVICE,
                      "A CUDAMemory frame cannot be mapped. Put cudadownload before this element.");
#if GST_CHECK_VERSION(1, 24, 0)
  /* Mapping does not wait for the memory's stream. Before 1.24 its producer has waited. */
  gst_cuda_memory_sync(GST_CUDA_MEMORY_CAST(memory));
#endif
  const GstVideoInfo *info = &GST_CUDA_MEMORY_CAST(memory)->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  *loan = (ScintLoan){.n_planes = GST_VIDEO_INFO_N_PLANES(info),
                      .width = info->width,
                      .height = info->height,
                      .give_back = unmap,
                      .data = g_memdup2(&(Mapping){gst_buffer_ref(buffer), map}, sizeof(Mapping))};
  for (size_t i = 0; i < MIN(loan->n_planes, SCINT_MAX_PLANES); i++) {
    const size_t offset = MIN(meta ? meta->offset[i] : info->offset[i], map.size);
    loan->planes.data[i] = map.data + offset;
    loan->planes.pitch[i] = meta ? meta->stride[i] : info->stride[i];
    loan->bytes[i] = map.size - offset;
  }
  return true;
}

/* Left to itself the library makes a context of its own, whose memory our kernels cannot use. */
static GstContext *wrap_primary_context(ScintQueue *queue, GError **error) {
  void *primary = queue->device.backend->context(queue);
  if (!scint_queue_check(queue, error))
    return NULL;
  g_autoptr(GstObject) wrapped =
      gst_cuda_load_library()
          ? GST_OBJECT_CAST(gst_cuda_context_new_wrapped(primary, queue->device.id))
          : NULL;
  if (wrapped)
    return gst_context_new_cuda_context(GST_CUDA_CONTEXT_CAST(wrapped));
  (void)SCINT_FAIL(error, DEVICE,
                   "GStreamer's CUDA library does not start. Output plain video/x-raw.");
  return NULL;
}

/* The frames' consumer has the first say. */
static GstContext *find_context(GstElement *element) {
  g_autoptr(GstQuery) query = gst_query_new_context(GST_CUDA_CONTEXT_TYPE);
  GstContext *context = NULL;
  if (gst_pad_peer_query(element->srcpads->data, query))
    gst_query_parse_context(query, &context);
  return context ? gst_context_ref(context)
                 : gst_element_get_context(element, GST_CUDA_CONTEXT_TYPE);
}

static GstBufferPool *new_pool(GstElement *element, ScintQueue *queue, GError **error) {
  g_autoptr(GstContext) context = find_context(element);
  if (!context && !(context = wrap_primary_context(queue, error)))
    return NULL;
  g_autoptr(GstObject) cuda = NULL;
  if (gst_structure_get(gst_context_get_structure(context), GST_CUDA_CONTEXT_TYPE,
                        GST_TYPE_CUDA_CONTEXT, &cuda, NULL))
    return gst_cuda_buffer_pool_new(GST_CUDA_CONTEXT_CAST(cuda));
  (void)SCINT_FAIL(
      error, DEVICE,
      "The pipeline's CUDA context is empty. Make it with gst_context_new_cuda_context().");
  return NULL;
}

/* What every version of the library can allocate. 1.22 aborts on anything else. */
static const char *const outputs[] = {"RGBA", "BGRA", "RGBx",      "BGRx", "NV12",
                                      "I420", "Y444", "P010_10LE", NULL};

const GstScintForeignKind gst_scint_cuda_memory = {.feature = GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY,
                                                   .outputs = outputs,
                                                   .holds = holds,
                                                   .open = open_memory,
                                                   .new_pool = new_pool,
                                                   .context_type = GST_CUDA_CONTEXT_TYPE,
                                                   .new_context = wrap_primary_context};
