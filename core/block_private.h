/* Shared by block.c and pool.c. */
#pragma once

#include "core/block.h"

struct ScintPool {
  ScintDevice device;
  ScintLayout host_layout, device_layout;
  ScintContent content;
  ScintCounters *counters;
  size_t max_blocks;

  GMutex lock; /* for the next three */
  GQueue idle; /* longest idle first */
  size_t n_blocks;
  bool retired;

  GMutex download_lock; /* for the next two; taken after a block's lock */
  ScintQueue *download_queue;
  size_t usual_results_size;
};

struct ScintBlock {
  ScintPool *pool;
  GMutex lock;
  uint8_t *host, *device;
  bool host_is_current, device_is_current;
  ScintFence *written; /* the last kernel or upload that wrote the device copy */
  GPtrArray *readers;  /* the last read since then, from each queue */
};

ScintBlock *scint_block_new(ScintPool *pool);
void scint_block_free(ScintBlock *block);
bool scint_block_is_at_rest(ScintBlock *block);
