/* GstMemory over a ScintBlock. Mapping it gives the host copy, in GStreamer's default layout. */
#pragma once

#include <gst/gst.h>

#include "core/loan.h"

/* What the pools of one element have in common. */
typedef struct {
  GstElement *element; /* hears of failures while it lives */
  ScintDevice device;
  size_t max_pool_bytes;
  ScintCounters *counters;
} GstScintOwner;

/* Hands out the blocks of one pool. */
G_DECLARE_FINAL_TYPE(GstScintAllocator, gst_scint_allocator, GST, SCINT_ALLOCATOR, GstAllocator)

/* Makes *allocator one for this owner and layout, keeping the one there if it fits. */
void gst_scint_allocator_ensure(GstScintAllocator **allocator, const GstScintOwner *owner,
                                const ScintLayout *layout, ScintContent content);

/* Memory that is still out stays usable. */
void gst_scint_allocator_clear(GstScintAllocator **allocator);

GstMemory *gst_scint_allocator_take(GstScintAllocator *allocator, GError **error);

/* Read-only if `may_borrow`. See scint_block_fill(). */
GstMemory *gst_scint_allocator_take_loan(GstScintAllocator *allocator, ScintQueue *queue,
                                         ScintLoan *loan, bool may_borrow, GError **error);

GstBuffer *gst_scint_buffer_around(GstMemory *memory);

/* NULL unless the memory is ours and starts where its block does. */
ScintBlock *gst_scint_memory_block(GstMemory *memory);
