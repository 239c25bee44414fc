/* Grey reconstruction, by tiles that wake their neighbours until none can change. */
#pragma once

#include "core/reconstruction.h"
#include "cuda/launch.cuh"

namespace scint {

/* All zero at the start of a frame, when every tile is due. */
struct Worklist {
  struct Counters {
    uint32_t taken, added, finished;
    uint32_t is_grey; /* for the caller; see `only_if_grey` */
  } *counters;
  int *requests;  /* for each tile, less one */
  uint32_t *ring; /* tiles plus one */
  int across, tiles, warps;
  size_t bytes;
};

Worklist prepare_worklist(ScintWorkspace *workspace, int width, int height);
void reset_worklist(ScintQueue *queue, const Worklist &list);
void reconstruct_tiles(ScintQueue *queue, const Worklist &list, const ScintReconstruction &job,
                       bool only_if_grey);

} // namespace scint
