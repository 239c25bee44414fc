/* Connected components of a bit image, by union and find. A node is a run of set bits within one
 * 32-bit word, numbered in raster order, and a component's root is its first node. Node 0 is no
 * run: callers may join runs to it. Kernels here have a warp for every 32 words of a row. */
#pragma once

#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {

constexpr int FOREST_ROWS = 8; /* of a block */
constexpr uint32_t RUNS_IN_WORD = 16;

struct Forest {
  uint32_t *bits, *parents;
  int words, height; /* words in a row */
  bool diagonals;

  Grid grid() const {
    return {dim3(scint_div_up(words, 32), scint_div_up(height, FOREST_ROWS)),
            dim3(32, FOREST_ROWS)};
  }

  /* 0 outside the image. */
  __device__ __forceinline__ uint32_t word(int column, int y) const {
    return unsigned(column) < unsigned(words) && y >= 0 ? bits[y * words + column] : 0;
  }

  __device__ __forceinline__ uint32_t first_node(int column, int y) const {
    return uint32_t(y * words + column + 1) * RUNS_IN_WORD;
  }

  /* Most words have one run, so the first runs of all words lie together. */
  __device__ __forceinline__ uint32_t slot(uint32_t node) const {
    return node % RUNS_IN_WORD * uint32_t(words * height + 1) + node / RUNS_IN_WORD;
  }

  /* Halves the path that it walks. */
  __device__ __forceinline__ uint32_t find(uint32_t node) const {
    volatile uint32_t *links = parents;
    for (uint32_t parent = links[slot(node)]; parent != node;) {
      const uint32_t grandparent = links[slot(parent)];
      if (grandparent != parent)
        links[slot(node)] = grandparent;
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  __device__ __forceinline__ void unite(uint32_t a, uint32_t b) const {
    for (a = find(a), b = find(b); a != b;) {
      const uint32_t later = max(a, b), earlier = min(a, b);
      const uint32_t seen = atomicCAS(&parents[slot(later)], later, earlier);
      a = seen == later ? earlier : find(seen);
      b = earlier;
    }
  }
};

Forest prepare_forest(ScintWorkspace *workspace, int width, int height);

/* Joins the runs that touch. Their words must have been planted. */
void grow_forest(ScintQueue *queue, const Forest &forest);

struct WordPlace {
  int column, y;
};

__device__ __forceinline__ WordPlace word_place() {
  return {int(blockIdx.x * 32 + threadIdx.x), int(blockIdx.y * FOREST_ROWS + threadIdx.y)};
}

__device__ __forceinline__ uint32_t run_starts(uint32_t word) {
  return word & ~(word << 1);
}

/* Which of a word's runs holds this bit. */
__device__ __forceinline__ uint32_t run_index(uint32_t word, int bit) {
  return __popc(run_starts(word) << (31 - bit)) - 1;
}

__device__ __forceinline__ uint32_t first_run(uint32_t word) {
  return word & ~(word + (word & -word));
}

/* A bit for each pixel of a word that passes the test. */
template <class T, class Test>
__device__ __forceinline__ uint32_t pack_word(const ScintImage &image, WordPlace place, Test test) {
  constexpr int N = 16 / sizeof(T);
  const int left = place.column * 32, count = image.width - left;
  uint32_t word = 0;
  SCINT_UNROLL
  for (int first = 0; first < 32; first += N) {
    const Run<T, N> run =
        first < count ? load_run<T, N>(image, left + first, place.y) : Run<T, N>{};
    SCINT_UNROLL
    for (int i = 0; i < N; i++)
      word |= uint32_t(test(run.at[i])) << (first + i);
  }
  return count >= 32 ? word : count > 0 ? word & ((1u << count) - 1) : 0;
}

/* Stores a word, and links a run that began in an earlier word of the warp straight to its start.
 * The whole warp calls this. */
__device__ __forceinline__ void plant_word(const Forest &forest, WordPlace place, uint32_t word) {
  const uint32_t first = forest.first_node(place.column, place.y), runs = __popc(run_starts(word));
  const bool continues = (__shfl_up_sync(ALL_LANES, word, 1) >> 31 & word) && threadIdx.x > 0;
  const uint32_t beginnings =
      __ballot_sync(ALL_LANES, !continues || word != ~0u) & ((1u << threadIdx.x) - 1);
  const uint32_t start = __shfl_sync(ALL_LANES, first + runs - 1, (31 - __clz(beginnings)) & 31);
  if (place.column >= forest.words)
    return;
  if (first == RUNS_IN_WORD)
    forest.parents[0] = 0;
  forest.bits[place.y * forest.words + place.column] = word;
  for (uint32_t run = 0; run < runs; run++)
    forest.parents[forest.slot(first + run)] = run == 0 && continues ? start : first + run;
}

} // namespace scint
