/* Buffers are made afresh and only their memory is recycled, so a buffer that is copied or held
 * downstream can neither escape the pool's limit nor make it wait. */
#include "elements/bufferpool.h"

#include "elements/formats.h"
#include "elements/report.h"

struct _GstScintBufferPool {
  GstBufferPool parent;
  GstScintOwner owner; /* but for its element, which may go first */
  GWeakRef element;
  ScintLayout layout;
  GstScintAllocator *allocator;
};

G_DEFINE_TYPE(GstScintBufferPool, gst_scint_buffer_pool, GST_TYPE_BUFFER_POOL)

static gboolean set_config(GstBufferPool *pool, GstStructure *config) {
  GstScintBufferPool *self = GST_SCINT_BUFFER_POOL(pool);
  GstCaps *caps = NULL;
  guint size = 0;
  ScintFormat format;
  if (!gst_buffer_pool_config_get_params(config, &caps, &size, NULL, NULL) || !caps ||
      !gst_scint_parse_caps(caps, &format, &self->layout, NULL))
    return false;
  self->layout.size = MAX(self->layout.size, size);
  return GST_BUFFER_POOL_CLASS(gst_scint_buffer_pool_parent_class)->set_config(pool, config);
}

static gboolean start(GstBufferPool *pool) {
  GstScintBufferPool *self = GST_SCINT_BUFFER_POOL(pool);
  g_autoptr(GstElement) element = g_weak_ref_get(&self->element);
  GstScintOwner owner = self->owner;
  owner.element = element;
  gst_scint_allocator_ensure(&self->allocator, &owner, &self->layout, SCINT_HOLDS_FRAMES);
  return true;
}

static gboolean stop(GstBufferPool *pool) {
  gst_scint_allocator_clear(&GST_SCINT_BUFFER_POOL(pool)->allocator);
  return true;
}

static GstFlowReturn acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                    GstBufferPoolAcquireParams *) {
  GstScintBufferPool *self = GST_SCINT_BUFFER_POOL(pool);
  if (GST_BUFFER_POOL_IS_FLUSHING(pool))
    return GST_FLOW_FLUSHING;
  g_autoptr(GError) error = NULL;
  g_autoptr(GstMemory) memory = gst_scint_allocator_take(self->allocator, &error);
  /* Sources answer a failed map by pushing the frame unwritten, so fail here instead. */
  if (!memory || !scint_block_map(gst_scint_memory_block(memory), true, &error)) {
    g_autoptr(GstElement) element = g_weak_ref_get(&self->element);
    if (element)
      gst_scint_report(element, GST_MESSAGE_ERROR, error);
    return GST_FLOW_ERROR;
  }
  *buffer = gst_scint_buffer_around(memory);
  return GST_FLOW_OK;
}

static void release_buffer(GstBufferPool *, GstBuffer *buffer) {
  gst_buffer_unref(buffer);
}

static void finalize(GObject *object) {
  GstScintBufferPool *self = GST_SCINT_BUFFER_POOL(object);
  g_atomic_rc_box_release(self->owner.counters);
  g_weak_ref_clear(&self->element);
  G_OBJECT_CLASS(gst_scint_buffer_pool_parent_class)->finalize(object);
}

static void gst_scint_buffer_pool_class_init(GstScintBufferPoolClass *klass) {
  GstBufferPoolClass *pool_class = GST_BUFFER_POOL_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = finalize;
  pool_class->set_config = set_config;
  pool_class->start = start;
  pool_class->stop = stop;
  pool_class->acquire_buffer = acquire_buffer;
  pool_class->reset_buffer = NULL;
  pool_class->release_buffer = release_buffer;
}

static void gst_scint_buffer_pool_init(GstScintBufferPool *) {}

GstBufferPool *gst_scint_buffer_pool_new(const GstScintOwner *owner) {
  GstScintBufferPool *self =
      gst_object_ref_sink(g_object_new(gst_scint_buffer_pool_get_type(), NULL));
  self->owner = *owner;
  self->owner.element = NULL;
  g_atomic_rc_box_acquire(owner->counters);
  g_weak_ref_init(&self->element, owner->element);
  return GST_BUFFER_POOL(self);
}
