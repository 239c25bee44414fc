/* Frames in device memory, to and from an application's own CUDA code. */
#include "core/loan.h"
#include "elements/device.h"
#include "elements/formats.h"
#include "elements/memory.h"
#include "elements/scint.h"

/* CUDA's own name for the default stream, since NULL is no stream to a queue. */
#define LEGACY_STREAM ((void *)1)

static_assert(GST_SCINT_MAX_PLANES == SCINT_MAX_PLANES);

gboolean gst_scint_map_device(GstBuffer *buffer, GstMapFlags access, GstScintDeviceFrame *frame,
                              GError **error) {
  GstMemory *memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : NULL;
  ScintBlock *block = memory ? gst_scint_memory_block(memory) : NULL;
  const bool write = access & GST_MAP_WRITE;
  if (!block || scint_device_is_host(scint_block_device(block)))
    return SCINT_FAIL(error, FORMAT,
                      "The frame is not in Scint's device memory. Take it from a Scint element "
                      "with backend=cuda, or use gst_buffer_map().");
  if (write && !(gst_buffer_is_writable(buffer) && gst_memory_is_writable(memory) &&
                 !GST_MEMORY_IS_READONLY(memory)))
    return SCINT_FAIL(error, FORMAT, "The frame is shared with others. Only read it.");
  ScintPlanes planes;
  *frame = (GstScintDeviceFrame){.device_id = scint_block_device(block).id, .access = access};
  if (!scint_block_lend(block, write, &planes, &frame->stream, error))
    return false;
  for (int i = 0; i < SCINT_MAX_PLANES; i++) {
    frame->data[i] = planes.data[i];
    frame->pitch[i] = planes.pitch[i];
  }
  frame->memory = gst_memory_ref(memory);
  return true;
}

gboolean gst_scint_unmap_device(GstScintDeviceFrame *frame, GError **error) {
  g_autoptr(GstMemory) memory = g_steal_pointer(&frame->memory);
  g_return_val_if_fail(memory, false);
  return scint_block_take_back(gst_scint_memory_block(memory), frame->access & GST_MAP_WRITE,
                               error);
}

struct GstScintWrapper {
  ScintFormat format;
  ScintLayout layout;
  ScintQueue *queue;
  GstScintAllocator *allocator;
};

GstScintWrapper *gst_scint_wrapper_new(const GstCaps *caps, int device_id, GError **error) {
  GstScintWrapper wrapper = {};
  /* The memory is the application's, so there is nothing to limit. */
  GstScintOwner owner = {.max_pool_bytes = SIZE_MAX};
  if (!gst_scint_parse_caps(caps, &wrapper.format, &wrapper.layout, error) ||
      !gst_scint_find_gpu(device_id, &owner.device, error))
    return NULL;
  owner.counters = g_atomic_rc_box_new0(ScintCounters);
  gst_scint_allocator_ensure(&wrapper.allocator, &owner, &wrapper.layout, SCINT_HOLDS_FRAMES);
  g_atomic_rc_box_release(owner.counters);
  wrapper.queue = scint_queue_new(owner.device);
  return g_memdup2(&wrapper, sizeof wrapper);
}

void gst_scint_wrapper_free(GstScintWrapper *wrapper) {
  gst_scint_allocator_clear(&wrapper->allocator);
  scint_queue_free(wrapper->queue);
  g_free(wrapper);
}

GstBuffer *gst_scint_wrap(GstScintWrapper *wrapper, const GstScintDeviceFrame *frame,
                          GDestroyNotify give_back, gpointer data, GError **error) {
  ScintLoan loan = {.n_planes = wrapper->layout.n_planes,
                    .width = wrapper->format.width,
                    .height = wrapper->format.height,
                    .give_back = give_back,
                    .data = data};
  for (size_t i = 0; i < loan.n_planes; i++) {
    loan.planes.data[i] = frame->data[i];
    loan.planes.pitch[i] = (ptrdiff_t)frame->pitch[i];
    loan.bytes[i] = frame->pitch[i] * wrapper->layout.planes[i].rows;
  }
  g_autoptr(GstMemory) memory = NULL;
  void *stream = frame->stream ? frame->stream : LEGACY_STREAM;
  if (scint_loan_check(&loan, &wrapper->format, &wrapper->layout, error) &&
      (loan.ready = scint_fence_after_stream(wrapper->queue->device, stream, error)))
    memory = gst_scint_allocator_take_loan(wrapper->allocator, wrapper->queue, &loan, true, error);
  scint_loan_end(&loan);
  return memory ? gst_scint_buffer_around(memory) : NULL;
}

char *gst_scint_describe_gpu(int device_id) {
  ScintDevice device;
  g_autoptr(GError) error = NULL;
  return gst_scint_find_gpu(device_id, &device, &error) ? device.backend->describe(device_id)
                                                        : g_strconcat(error->message, ".", NULL);
}
