/* The stages of keypoint detection: pyramid, search, order. */
#pragma once

#include "core/scale_space.h"
#include "cuda/launch.cuh"

namespace scint {

/* Lets one launch cover several octaves: maps a block to its tile. */
struct Tiling {
  int end[SCINT_MAX_OCTAVES]; /* of each octave's blocks */
  int across[SCINT_MAX_OCTAVES];
  int blocks;

  /* Tiles octaves [first, last), less `margin` pixels of each size. */
  Tiling(const ScintPyramid &pyramid, int first, int last, int tile_width, int tile_height,
         int margin = 0)
      : end(), across(), blocks(0) {
    for (int o = first; o < last; o++) {
      across[o] = scint_div_up(pyramid.octaves[o].width - margin, tile_width);
      blocks += across[o] * scint_div_up(pyramid.octaves[o].height - margin, tile_height);
      end[o] = blocks;
    }
  }

  struct Tile {
    int octave, column, row;
  };

  __device__ __forceinline__ Tile tile(int block) const {
    int o = 0;
    while (block >= end[o])
      o++;
    const int index = block - (o ? end[o - 1] : 0);
    return {o, index % across[o], index / across[o]};
  }
};

/* Keypoints in no order. Past its capacity they are still counted, and marked in the pyramid. */
struct KeypointList {
  ScintRanked *entries;
  uint32_t capacity;
  uint32_t *found, *listed;
};

/* Writes the scaled input to the pyramid, and empties the list and the map of sites. */
void load_input(ScintQueue *queue, const ScintPyramid &pyramid, const ScintImage &image,
                const KeypointList &list);
void add_blurs(Chain &chain, ScintWorkspace *workspace, const ScintScaleSpace &space);
void search(ScintQueue *queue, const ScintPyramid &pyramid, const ScintImage &image,
            const KeypointList &list);
void write_in_order(ScintQueue *queue, const ScintScaleSpace &space, const KeypointList &list,
                    ScintResultsHeader *results);

} // namespace scint
