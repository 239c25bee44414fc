/* A block's device copy in the hands of an application. */
#include "core/block_private.h"

bool scint_block_lend(ScintBlock *block, bool write, ScintPlanes *planes, void **stream,
                      GError **error) {
  ScintPool *pool = block->pool;
  SCINT_HOLD(&pool->lending_lock);
  ScintQueue *queue = scint_queue_ensure(&pool->lending_queue, pool->device);
  if (!scint_block_upload(block, queue, false, pool->counters, error))
    return false;
  *planes = write ? scint_block_begin_write(block, queue) : scint_block_begin_read(block, queue);
  *stream = queue->stream;
  return scint_queue_check(queue, error);
}

bool scint_block_take_back(ScintBlock *block, bool write, GError **error) {
  ScintPool *pool = block->pool;
  SCINT_HOLD(&pool->lending_lock);
  ScintFence *fence = scint_queue_fence(pool->lending_queue);
  if (write)
    scint_block_end_write(block, fence);
  else
    scint_block_end_read(block, fence);
  scint_fence_unref(fence);
  return scint_queue_check(pool->lending_queue, error);
}
