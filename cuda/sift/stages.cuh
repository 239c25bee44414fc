/* The stages of keypoint detection: pyramid, search, order, orientations and descriptors. */
#pragma once

#include "core/scale_space.h"
#include "cuda/rank.cuh"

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

/* A keypoint is a function of the site where it settled, so the map of sites can give it again. */
struct TakenSites {
  ScintPyramid pyramid;

  __device__ __forceinline__ size_t words() const { return pyramid.taken_words; }

  template <class Visit>
  __device__ __forceinline__ void visit_word(size_t word, Visit visit) const {
    for (uint32_t bits = pyramid.taken[word]; bits; bits &= bits - 1) {
      const ScintSite site = scint_site_at(&pyramid, word * 32 + __ffs(bits) - 1);
      const ScintCube cube = scint_cube_at(&pyramid, site);
      const ScintFit fit = scint_fit(&cube, pyramid.edge);
      visit(scint_rank(&pyramid, site, &fit));
    }
  }
};

/* Where the search leaves its sites, and finds the frame: its kernels' arguments are fixed. */
struct Findings {
  Ranking list;
  ScintImage *frame;
};

/* Writes the scaled input to the pyramid, and empties the list and the map of sites. */
void load_input(ScintQueue *queue, const ScintPyramid &pyramid, const ScintImage &image,
                const Findings &findings);

/* These two work on the octaves [first, last). */
void add_blur(Chain &chain, ScintWorkspace *workspace, const ScintScaleSpace &space, int level,
              int first, int last);
void add_search(Chain &chain, const ScintPyramid &pyramid, const Findings &findings, int first,
                int last);

/* From all listed sites, sorted, to a ranking that has only `sorted` and the counts. */
Ranking add_orientations(Chain &chain, ScintWorkspace *workspace, const ScintPyramid &pyramid,
                         const Ranking &sites);

void write_keypoints(ScintQueue *queue, const ScintScaleSpace &space, const Ranking &list,
                     ScintResultsHeader *results);

} // namespace scint
