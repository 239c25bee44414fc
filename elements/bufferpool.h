/* The pool that we offer upstream. A frame written to it is already in pinned memory of ours. */
#pragma once

#include "elements/memory.h"

G_DECLARE_FINAL_TYPE(GstScintBufferPool, gst_scint_buffer_pool, GST, SCINT_BUFFER_POOL,
                     GstBufferPool)

GstBufferPool *gst_scint_buffer_pool_new(const GstScintOwner *owner);
