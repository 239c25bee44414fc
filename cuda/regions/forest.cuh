/* Plants and joins a forest. Kernels here have a warp for every 32 words of a row. */
#pragma once

#include "core/forest.h"
#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {

constexpr int FOREST_ROWS = 8; /* of a block */

inline Grid grid_over(const ScintForest &forest) {
  return {dim3(scint_div_up(forest.words, 32), scint_div_up(forest.height, FOREST_ROWS)),
          dim3(32, FOREST_ROWS)};
}

/* The kernel that joins the runs that touch. Their words must have been planted. */
extern void (*const join_runs)(ScintForest);

struct WordPlace {
  int column, y;
};

__device__ __forceinline__ WordPlace word_place() {
  return {int(blockIdx.x * 32 + threadIdx.x), int(blockIdx.y * FOREST_ROWS + threadIdx.y)};
}

/* A bit for each pixel of a word where the samples of two images pass the test. */
template <class T, class Test>
__device__ __forceinline__ uint32_t pack_word(const ScintImage &first, const ScintImage &second,
                                              WordPlace place, Test test) {
  constexpr int N = 16 / sizeof(T);
  const int left = place.column * 32, count = first.width - left;
  Run<T, N> a[32 / N], b[32 / N];
  SCINT_UNROLL
  for (int k = 0; k < 32 / N; k++) {
    const int x = k * N < count ? left + k * N : 0;
    a[k] = load_run<T, N>(first, x, place.y);
    b[k] = load_run<T, N>(second, x, place.y);
  }
  uint32_t word = 0;
  SCINT_UNROLL
  for (int i = 0; i < 32; i++)
    word |= uint32_t(test(a[i / N].at[i % N], b[i / N].at[i % N])) << i;
  return word & scint_first_bits(count);
}

template <class T, class Test>
__device__ __forceinline__ uint32_t pack_word(const ScintImage &image, WordPlace place, Test test) {
  return pack_word<T>(image, image, place, [&](T value, T) { return test(value); });
}

/* Stores a word, and links a run that began in an earlier word of the warp straight to its start.
 * The whole warp calls this. */
__device__ __forceinline__ void plant_word(const ScintForest &forest, WordPlace place,
                                           uint32_t word) {
  const uint32_t first = scint_first_node(&forest, place.column, place.y),
                 runs = __popc(scint_run_starts(word));
  const bool continues = (__shfl_up_sync(ALL_LANES, word, 1) >> 31 & word) && threadIdx.x > 0;
  const uint32_t beginnings =
      __ballot_sync(ALL_LANES, !continues || word != ~0u) & ((1u << threadIdx.x) - 1);
  const uint32_t start = __shfl_sync(ALL_LANES, first + runs - 1, (31 - __clz(beginnings)) & 31);
  if (place.column < forest.words)
    scint_forest_plant(&forest, place.column, place.y, word, continues ? start : first);
}

} // namespace scint
