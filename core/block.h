/* A frame or a list of results that lives on the device, on the host or on both, and the pool that
 * recycles it. Either copy is allocated and filled only when somebody asks for it. Thread-safe. */
#pragma once

#include <stdatomic.h>

#include "core/picture.h"
#include "core/queue.h"

/* Shared by an element and its pools, which may outlive it. Allocate with g_atomic_rc_box_new0. */
typedef struct {
  atomic_ullong frames, uploads, downloads, device_bytes;
} ScintCounters;

typedef enum { SCINT_HOLDS_FRAMES, SCINT_HOLDS_RESULTS } ScintContent;

typedef struct ScintPool ScintPool;
typedef struct ScintBlock ScintBlock;

/* `layout` is that of the host copy. The pool grows on demand, and fails past `max_bytes`. */
ScintPool *scint_pool_new(ScintDevice device, const ScintLayout *layout, ScintContent content,
                          size_t max_bytes, ScintCounters *counters);

size_t scint_pool_capacity(size_t max_bytes, size_t bytes_each);

/* Frees the idle blocks, and others as they come back. Waits for the loans that are ending. */
void scint_pool_retire(ScintPool *pool);

/* Every block must have been released. */
void scint_pool_free(ScintPool *pool);

const ScintLayout *scint_pool_layout(const ScintPool *pool);

/* Never waits. The block's contents are undefined. */
ScintBlock *scint_pool_take(ScintPool *pool, GError **error);
void scint_block_release(ScintBlock *block);

ScintDevice scint_block_device(const ScintBlock *block);
const ScintLayout *scint_block_layout(const ScintBlock *block);

/* The host copy, up to date. Writing makes the device copy stale. */
uint8_t *scint_block_map(ScintBlock *block, bool write, GError **error);

/* Starts the upload in `queue` if the device copy is stale, and counts it. A reader that makes one
 * pass does without it where the device shares the host's memory. */
bool scint_block_upload(ScintBlock *block, ScintQueue *queue, bool one_pass,
                        ScintCounters *counters, GError **error);

/* Order `queue` after the work that must come first, and give the copy to use. The matching `end`
 * call takes a fence that follows the caller's work. Upload before reading. */
ScintPlanes scint_block_begin_read(ScintBlock *block, ScintQueue *queue);
void scint_block_end_read(ScintBlock *block, ScintFence *fence);
ScintPlanes scint_block_begin_write(ScintBlock *block, ScintQueue *queue);
void scint_block_end_write(ScintBlock *block, ScintFence *fence);

/* Gives an application the device copy, and a stream that is ordered after its arrival. */
bool scint_block_lend(ScintBlock *block, bool write, ScintPlanes *planes, void **stream,
                      GError **error);
bool scint_block_take_back(ScintBlock *block, bool write, GError **error);
