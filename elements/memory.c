#include "elements/memory.h"

#include "elements/report.h"

struct _GstScintAllocator {
  GstAllocator parent;
  ScintPool *pool;
  ScintDevice device;
  size_t max_bytes;
  GWeakRef element;
};

typedef struct {
  GstMemory memory;
  ScintBlock *block; /* borrowed, in a memory that has a parent */
} Memory;

G_DEFINE_TYPE(GstScintAllocator, gst_scint_allocator, GST_TYPE_ALLOCATOR)

static void *map_memory(GstMemory *memory, gsize, GstMapFlags flags) {
  g_autoptr(GError) error = NULL;
  uint8_t *data = scint_block_map(((Memory *)memory)->block, flags & GST_MAP_WRITE, &error);
  if (!data) {
    g_autoptr(GstElement) element =
        g_weak_ref_get(&GST_SCINT_ALLOCATOR(memory->allocator)->element);
    if (element)
      gst_scint_report(element, GST_MESSAGE_ERROR, error);
  }
  return data;
}

static void unmap_memory(GstMemory *) {}

static GstMemory *share_memory(GstMemory *memory, gssize offset, gssize size) {
  GstMemory *parent = memory->parent ? memory->parent : memory;
  Memory *part = g_new(Memory, 1);
  gst_memory_init(&part->memory, GST_MEMORY_FLAG_READONLY, memory->allocator, parent,
                  memory->maxsize, memory->align, memory->offset + offset,
                  size < 0 ? memory->size - offset : (gsize)size);
  part->block = ((Memory *)memory)->block;
  return &part->memory;
}

static void free_memory(GstAllocator *, GstMemory *memory) {
  if (!memory->parent)
    scint_block_release(((Memory *)memory)->block);
  g_free(memory);
}

static void finalize(GObject *object) {
  GstScintAllocator *self = GST_SCINT_ALLOCATOR(object);
  scint_pool_free(self->pool);
  g_weak_ref_clear(&self->element);
  G_OBJECT_CLASS(gst_scint_allocator_parent_class)->finalize(object);
}

static void gst_scint_allocator_class_init(GstScintAllocatorClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS(klass)->free = free_memory;
}

static void gst_scint_allocator_init(GstScintAllocator *self) {
  self->parent.mem_type = "ScintCuda";
  self->parent.mem_map = map_memory;
  self->parent.mem_unmap = unmap_memory;
  self->parent.mem_share = share_memory;
  GST_OBJECT_FLAG_SET(self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

void gst_scint_allocator_ensure(GstScintAllocator **allocator, const GstScintOwner *owner,
                                const ScintLayout *layout, ScintContent content) {
  GstScintAllocator *self = *allocator;
  if (self && scint_device_equal(self->device, owner->device) &&
      self->max_bytes == owner->max_pool_bytes &&
      scint_pool_layout(self->pool)->size == layout->size &&
      scint_layout_equal(scint_pool_layout(self->pool), layout))
    return;
  gst_scint_allocator_clear(allocator);
  self = gst_object_ref_sink(g_object_new(gst_scint_allocator_get_type(), NULL));
  self->pool =
      scint_pool_new(owner->device, layout, content, owner->max_pool_bytes, owner->counters);
  self->device = owner->device;
  self->max_bytes = owner->max_pool_bytes;
  g_weak_ref_init(&self->element, owner->element);
  *allocator = self;
}

void gst_scint_allocator_clear(GstScintAllocator **allocator) {
  if (*allocator)
    scint_pool_retire((*allocator)->pool);
  gst_clear_object(allocator);
}

GstMemory *gst_scint_allocator_take(GstScintAllocator *allocator, GError **error) {
  ScintBlock *block = scint_pool_take(allocator->pool, error);
  if (!block)
    return NULL;
  const size_t size = scint_block_layout(block)->size;
  Memory *memory = g_new(Memory, 1);
  gst_memory_init(&memory->memory, 0, GST_ALLOCATOR(allocator), NULL, size, 63, 0, size);
  memory->block = block;
  return &memory->memory;
}

GstMemory *gst_scint_allocator_take_loan(GstScintAllocator *allocator, ScintQueue *queue,
                                         ScintLoan *loan, bool may_borrow, GError **error) {
  g_autoptr(GstMemory) memory = gst_scint_allocator_take(allocator, error);
  if (!memory || !scint_block_fill(((Memory *)memory)->block, queue, loan, may_borrow, error))
    return NULL;
  if (may_borrow)
    GST_MINI_OBJECT_FLAG_SET(memory, GST_MEMORY_FLAG_READONLY);
  return g_steal_pointer(&memory);
}

GstBuffer *gst_scint_buffer_around(GstMemory *memory) {
  GstBuffer *buffer = gst_buffer_new();
  gst_buffer_append_memory(buffer, gst_memory_ref(memory));
  return buffer;
}

ScintBlock *gst_scint_memory_block(GstMemory *memory) {
  const bool ours = memory->allocator && memory->allocator->mem_map == map_memory;
  return ours && memory->offset == 0 ? ((Memory *)memory)->block : NULL;
}
