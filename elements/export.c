#include "elements/export.h"

static void drop_pool(GstScintExporter *exporter) {
  if (exporter->pool)
    gst_buffer_pool_set_active(exporter->pool, false);
  gst_clear_object(&exporter->pool);
}

void gst_scint_exporter_set_caps(GstScintExporter *exporter, GstCaps *caps) {
  if (exporter->caps && gst_caps_is_equal(exporter->caps, caps))
    return;
  drop_pool(exporter);
  gst_caps_replace(&exporter->caps, caps);
  exporter->kind = gst_scint_foreign_kind_of(caps);
}

void gst_scint_exporter_clear(GstScintExporter *exporter) {
  drop_pool(exporter);
  gst_clear_caps(&exporter->caps);
  g_clear_pointer(&exporter->queue, scint_queue_free);
  exporter->kind = NULL;
}

static bool start_pool(GstScintExporter *exporter, const GstScintOwner *owner, size_t frame_bytes,
                       GError **error) {
  exporter->pool = exporter->kind->new_pool(owner->element, exporter->queue, error);
  if (!exporter->pool)
    return false;
  GstStructure *config = gst_buffer_pool_get_config(exporter->pool);
  const size_t most = scint_pool_capacity(owner->max_pool_bytes, frame_bytes);
  gst_buffer_pool_config_set_params(config, exporter->caps, frame_bytes, 0, MIN(most, G_MAXINT));
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (gst_buffer_pool_set_config(exporter->pool, config) &&
      gst_buffer_pool_set_active(exporter->pool, true))
    return true;
  drop_pool(exporter);
  return SCINT_FAIL(
      error, MEMORY,
      "A pool of %s frames cannot be set up. Free some GPU memory, or use smaller frames.",
      exporter->kind->feature);
}

static bool acquire(GstScintExporter *exporter, GstBuffer **buffer, GError **error) {
  GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
  const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(exporter->pool, buffer, &at_once);
  if (flow == GST_FLOW_EOS)
    return SCINT_FAIL(error, MEMORY,
                      "Downstream holds as many %s frames as the limit allows. Take the buffers "
                      "from the sink, shorten the queue, or raise max-pool-bytes.",
                      exporter->kind->feature);
  return flow == GST_FLOW_OK || SCINT_FAIL(error, MEMORY,
                                           "A %s frame cannot be allocated. Free some GPU memory, "
                                           "or use smaller frames or shorter queues.",
                                           exporter->kind->feature);
}

bool gst_scint_export_begin(GstScintExporter *exporter, const GstScintOwner *owner,
                            const ScintFormat *format, const ScintLayout *shape,
                            GstScintExport *export, GError **error) {
  ScintQueue *queue = gst_scint_foreign_queue(&exporter->queue, owner->device, error);
  if (!queue || (!exporter->pool && !start_pool(exporter, owner, shape->size, error)) ||
      !acquire(exporter, &export->buffer, error) ||
      !exporter->kind->open(export->buffer, GST_MAP_WRITE, queue, &export->loan, error) ||
      !scint_loan_check(&export->loan, format, shape, error))
    return false;
  export->suits_kernels =
      !scint_device_is_host(owner->device) && scint_loan_suits_kernels(&export->loan, shape, queue);
  return scint_queue_check(queue, error);
}

GstBuffer *gst_scint_export_finish(GstScintExporter *exporter, GstScintExport *export,
                                   GstMemory *frame, ScintFence *fence, GError **error) {
  const bool complete = frame ? scint_block_copy_to(gst_scint_memory_block(frame), exporter->queue,
                                                    &export->loan, error)
                              : scint_fence_finish(fence, error);
  scint_loan_end(&export->loan);
  return complete ? g_steal_pointer(&export->buffer) : NULL;
}

void gst_scint_export_clear(GstScintExport *export) {
  scint_loan_end(&export->loan);
  gst_clear_buffer(&export->buffer);
}
