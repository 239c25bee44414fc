/* Puts results in order, and cuts them to a limit, without the host knowing how many there are. */
#pragma once

#include "core/rank_math.h"
#include "cuda/launch.cuh"

namespace scint {

struct Ranking {
  ScintRanked *entries, *sorted;
  uint32_t capacity;
  uint32_t limit;   /* the first so many are sure to be listed */
  uint32_t ordered; /* the most that reach `sorted` */
  uint32_t *found;  /* to be zeroed for each frame */
  uint32_t *listed;

  /* Past the capacity, entries are only counted. */
  __device__ __forceinline__ void add(const ScintRanked &entry) const {
    const uint32_t slot = atomicAdd(found, 1u);
    if (slot < capacity)
      entries[slot] = entry;
  }

  __device__ __forceinline__ uint32_t count() const { return min(*listed, ordered); }
};

Ranking prepare_ranking(ScintWorkspace *workspace, size_t pixels, uint32_t limit);

/* From the listed `entries` to `sorted`. */
void add_sort(Chain &chain, ScintQueue *queue, const Ranking &list);

constexpr int SETTLE_THREADS = 1024;

template <class Source>
struct SettleArgs {
  Ranking list;
  Source source;
};

__device__ __forceinline__ uint32_t byte_of(const ScintRanked &ranked, int index) {
  uint32_t word = 0;
  SCINT_UNROLL
  for (int i = 0; i < SCINT_RANK_WORDS; i++)
    word = i == index / 4 ? ranked.words[i] : word;
  return word >> (24 - index % 4 * 8) & 255;
}

/* If the list overflowed, what it holds depends on timing. It is then refilled with everything up
 * to a bound, which is narrowed byte by byte until that fits and still holds the first `limit`. */
template <class Source>
__global__ void __launch_bounds__(SETTLE_THREADS)
    settle_list(const __grid_constant__ SettleArgs<Source> args) {
  __shared__ uint32_t counts[256], before, within;
  __shared__ ScintRanked bound;
  const Ranking &list = args.list;
  const uint32_t found = *list.found;
  if (threadIdx.x == 0) {
    *list.listed = found <= list.capacity ? found : 0;
    before = 0;
    within = found;
    memset(&bound, 0xff, sizeof bound);
  }
  if (found <= list.capacity)
    return;
  __syncthreads();

  const auto for_each_entry = [&](auto visit) {
    for (size_t word = threadIdx.x; word < args.source.words(); word += SETTLE_THREADS)
      args.source.visit_word(word, visit);
  };
  for (int known = 0; before + within > list.capacity && known < 4 * SCINT_RANK_WORDS; known++) {
    if (threadIdx.x < 256)
      counts[threadIdx.x] = 0;
    __syncthreads();
    for_each_entry([&](const ScintRanked &ranked) {
      for (int i = 0; i < known; i++)
        if (byte_of(ranked, i) != byte_of(bound, i))
          return;
      atomicAdd(&counts[byte_of(ranked, known)], 1u);
    });
    __syncthreads();
    if (threadIdx.x == 0) {
      uint32_t digit = 0;
      while (before + counts[digit] < list.limit)
        before += counts[digit++];
      within = counts[digit];
      bound.words[known / 4] -= (255 - digit) << (24 - known % 4 * 8);
    }
    __syncthreads();
  }
  for_each_entry([&](const ScintRanked &ranked) {
    if (scint_ranked_compare(&ranked, &bound) <= 0)
      list.entries[atomicAdd(list.listed, 1u)] = ranked;
  });
}

template <class Source>
__global__ void list_entries(const __grid_constant__ SettleArgs<Source> args) {
  const size_t word = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (word < args.source.words())
    args.source.visit_word(word, [&](const ScintRanked &entry) { args.list.add(entry); });
}

/* Adds all of a source's entries. A source gives them from a map of bits: it has words(), and
 * visit_word(word, visit), which calls visit(entry) for each. */
template <class Source>
void add_listing(Chain &chain, const Ranking &list, const Source &source) {
  chain.add(list_entries<Source>, {scint_div_up(int(source.words()), 256), 256},
            SettleArgs<Source>{list, source});
}

/* From added entries to `sorted`. The source must give the same ones. */
template <class Source>
void add_ranking(Chain &chain, ScintQueue *queue, const Ranking &list, const Source &source) {
  chain.add(settle_list<Source>, {1, SETTLE_THREADS}, SettleArgs<Source>{list, source});
  add_sort(chain, queue, list);
}

} // namespace scint
