/* Sample types, and runs of samples that move in one wide access. */
#pragma once

#include <tuple>
#include <type_traits>

#include "core/image.h"
#include "cuda/intrinsics.cuh"

namespace scint {

template <ScintSample SAMPLE>
using TypeOf = std::tuple_element_t<SAMPLE, std::tuple<uint8_t, uint16_t, float, double>>;

template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Run {
  T at[N];
};

/* `x` is a multiple of N, and inside the row. What lies past the row's end is garbage. */
template <class T, int N>
__device__ __forceinline__ Run<T, N> load_run(const ScintImage &image, int x, int y) {
  const T *first = reinterpret_cast<const T *>(scint_image_row(&image, y)) + x;
  bool readable = sizeof(Run<T, N>) <= SCINT_ROW_ALIGNMENT || x + N <= image.width;
  if (readable)
    return *reinterpret_cast<const Run<T, N> *>(first);
  Run<T, N> run;
  SCINT_UNROLL
  for (int i = 0; i < N; i++)
    run.at[i] = x + i < image.width ? first[i] : T();
  return run;
}

/* Leaves alone what lies past the row's end. */
template <class T, int N>
__device__ __forceinline__ void store_run(const ScintImage &image, int x, int y,
                                          const Run<T, N> &run) {
  T *first = reinterpret_cast<T *>(scint_image_row(&image, y)) + x;
  if (x + N <= image.width) {
    *reinterpret_cast<Run<T, N> *>(first) = run;
    return;
  }
  SCINT_UNROLL
  for (int i = 0; i < N - 1; i++)
    if (x + i < image.width)
      first[i] = run.at[i];
}

} // namespace scint
