/* 65,536 bins do not fit in shared memory, but few are busy. A block gives slots to the bins that
 * it sees in a sample of its pixels, and the spare slots to their neighbours. It counts any other
 * bin in device memory. */
#include "core/level_math.h"
#include "cuda/kernels.cuh"
#include "cuda/samples.cuh"
#include "cuda/teams.cuh"

namespace scint {
namespace {

constexpr int THREADS = 512, SLOTS = 4096;
constexpr int BATCH = 4; /* runs in flight for each thread */

/* Also spreads values whose low bits are all zero. SLOTS bins in a row from a multiple of 16 all
 * get different slots. */
__device__ __forceinline__ int slot_of(int bin) {
  return (bin ^ bin >> 12) & (SLOTS - 1);
}

/* Visits the bins of the runs that are the block's, or of one for each thread, spread among them.
 */
template <ScintCensusKind KIND, class T, class Visit>
__device__ __forceinline__ void for_each_bin(const ScintCensus &census, bool sample_only,
                                             ScintKeyBounds &bounds, Visit visit) {
  constexpr int N = 16 / sizeof(T);
  const ScintImage &image = census.image;
  const ScintFindings findings = *census.findings;
  const int across = scint_div_up(image.width, N), stride = gridDim.x * THREADS;
  const int rounds = scint_div_up(across * image.height, stride);
  const int first = sample_only ? int(threadIdx.x) / 2 % rounds : 0,
            end = sample_only ? first + 1 : rounds;
  const int start = first * stride + blockIdx.x * THREADS + threadIdx.x, down = stride / across,
            along = stride % across;
  int column = start % across, y = start / across;
  for (int round = first; round < end; round += BATCH) {
    Run<T, N> runs[BATCH];
    int lengths[BATCH];
    SCINT_UNROLL
    for (int k = 0; k < BATCH; k++) {
      lengths[k] = round + k < end && y < image.height ? image.width - column * N : 0;
      runs[k] = load_run<T, N>(image, lengths[k] ? column * N : 0, lengths[k] ? y : 0);
      column += along;
      y += down + (column >= across);
      column -= column >= across ? across : 0;
    }
    SCINT_UNROLL
    for (int i = 0; i < BATCH * N; i++) {
      if (i % N >= lengths[i / N])
        continue;
      const int bin = scint_census_bin(KIND, census.of_deviations, &findings,
                                       float(runs[i / N].at[i % N]), &bounds);
      if (bin >= 0)
        visit(bin);
    }
  }
}

template <ScintCensusKind KIND, class T>
__global__ void __launch_bounds__(THREADS)
    count_pixels(const __grid_constant__ ScintCensus census) {
  constexpr bool ALL_FIT =
      sizeof(T) == 1 || KIND == SCINT_COUNT_STEPS || KIND == SCINT_FIND_EXTREMES;
  __shared__ int owners[SLOTS];
  __shared__ uint32_t counts[SLOTS];
  __shared__ int highest;
  for (int slot = threadIdx.x; slot < SLOTS; slot += THREADS) {
    owners[slot] = ALL_FIT ? slot : -1;
    counts[slot] = 0;
  }
  if (threadIdx.x == 0)
    highest = 0;
  __syncthreads();
  ScintKeyBounds bounds = SCINT_NO_BOUNDS;
  if (!ALL_FIT) {
    int most = 0;
    for_each_bin<KIND, T>(census, true, bounds, [&](int bin) {
      atomicExch(&owners[slot_of(bin)], bin);
      most = scint_max(most, bin);
    });
    most = warp_extreme<true>(most);
    if (threadIdx.x % 32 == 0)
      atomicMax(&highest, most);
    __syncthreads();
    const int first = scint_clamp(highest - SLOTS * 7 / 8, 0, SCINT_MAX_BINS - SLOTS) / 16 * 16;
    for (int bin = first + threadIdx.x; bin < first + SLOTS; bin += THREADS)
      if (owners[slot_of(bin)] < 0)
        owners[slot_of(bin)] = bin;
    __syncthreads();
  }
  for_each_bin<KIND, T>(census, false, bounds, [&](int bin) {
    if (ALL_FIT || owners[slot_of(bin)] == bin)
      atomicAdd(&counts[ALL_FIT ? bin : slot_of(bin)], 1u);
    else
      atomicAdd(&census.counts[bin], 1u);
  });
  __syncthreads();
  for (int slot = threadIdx.x; slot < SLOTS; slot += THREADS)
    if (counts[slot])
      atomicAdd(&census.counts[owners[slot]], counts[slot]);
  if (KIND != SCINT_COUNT_LOW_HALVES && KIND != SCINT_FIND_EXTREMES)
    return;
  bounds = {warp_extreme<false>(bounds.least), warp_extreme<true>(bounds.most)};
  if (threadIdx.x % 32 == 0)
    atomicMin(&census.findings->bounds.least, bounds.least);
  if (threadIdx.x % 32 == 0 && KIND == SCINT_FIND_EXTREMES)
    atomicMax(&census.findings->bounds.most, bounds.most);
}

__global__ void __launch_bounds__(SCINT_MAX_CHUNKS)
    conclude(const __grid_constant__ ScintCensus census) {
  using Chunk = Run<uint32_t, 4>[SCINT_CHUNK_BINS / 4];
  __shared__ uint32_t before[SCINT_MAX_CHUNKS];
  __shared__ ScintSplit splits[SCINT_MAX_CHUNKS];
  const int chunk = threadIdx.x, bins = scint_census_bins(&census);
  Chunk &runs = reinterpret_cast<Chunk *>(census.counts)[chunk];
  uint32_t used = 0;
  if (chunk * SCINT_CHUNK_BINS < bins) {
    SCINT_UNROLL
    for (int i = 0; i < SCINT_CHUNK_BINS / 4; i++) {
      const Run<uint32_t, 4> run = runs[i];
      used |= run.at[0] | run.at[1] | run.at[2] | run.at[3];
    }
  }
  const ScintTotals own = used ? scint_total_chunk(census.counts, chunk) : ScintTotals{0, 0};
  const Scan<uint32_t> count = block_scan<SCINT_MAX_CHUNKS>(own.count);
  before[chunk] = count.before;
  if (census.otsu) {
    const Scan<unsigned long long> sum = block_scan<SCINT_MAX_CHUNKS>(own.sum);
    splits[chunk] = used ? scint_split_chunk(census.counts, chunk, {count.before, sum.before},
                                             {count.total, sum.total})
                         : ScintSplit{0, -1};
  }
  __syncthreads();
  const ScintHistogram histogram = {census.counts, before, splits, bins, count.total};
  if (chunk == 0)
    scint_conclude(&census, &histogram);
  __syncthreads();
  for (int i = 0; used && i < SCINT_CHUNK_BINS / 4; i++)
    runs[i] = {};
}

template <ScintCensusKind KIND>
auto counter_for(ScintSample sample) {
  if constexpr (KIND == SCINT_COUNT_VALUES)
    return sample == SCINT_U8 ? count_pixels<KIND, uint8_t> : count_pixels<KIND, uint16_t>;
  else
    return count_pixels<KIND, float>;
}

} // namespace

void take_census(ScintQueue *queue, const ScintCensus *census) {
  const ScintImage &image = census->image;
  const int runs = scint_div_up(image.width * scint_sample_size(image.sample), 16) * image.height;
  const Grid grid = {scint_min(scint_div_up(runs, THREADS * BATCH), 2 * multiprocessors(queue)),
                     THREADS};
  SCINT_WITH_CENSUS_KIND(census->kind, kind,
                         launch(queue, counter_for<kind>(image.sample), grid, *census));
  launch(queue, conclude, {1, SCINT_MAX_CHUNKS}, *census);
}

} // namespace scint
