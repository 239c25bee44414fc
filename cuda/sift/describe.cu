/* Writes the records. A block sums each descriptor. Neighbouring pixels mostly fall in one bin, so
 * each lane has a histogram of its own, in its own bank. */
#include "core/patch_math.h"
#include "cuda/samples.cuh"
#include "cuda/sift/stages.cuh"
#include "cuda/teams.cuh"

namespace scint {
namespace {

constexpr int THREADS = SCINT_DESCRIPTOR_SIZE;
constexpr int TEAM = 16; /* threads to a row of pixels */

struct WriteArgs {
  ScintScaleSpace space;
  Ranking list;
  ScintResultsHeader *results;
};

template <class Record>
__device__ __forceinline__ Record *write_header(const WriteArgs &args) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *args.results = scint_keypoints_header(&args.space, args.list.count(), *args.list.found);
  return reinterpret_cast<Record *>(args.results + 1);
}

__global__ void write_plain(const __grid_constant__ WriteArgs args) {
  ScintKeypoint *records = write_header<ScintKeypoint>(args);
  for (uint32_t i = blockIdx.x * THREADS + threadIdx.x; i < args.list.count();
       i += gridDim.x * THREADS)
    records[i] = scint_ranked_keypoint(&args.space.pyramid, &args.list.sorted[i]);
}

__device__ __forceinline__ float add_shares(const ScintGrid &grid, float gain, uint32_t *own_bins) {
  float steepest = 0;
  for (int y = grid.patch.top + int(threadIdx.x) / TEAM; y <= grid.patch.bottom;
       y += THREADS / TEAM) {
    const ScintSpan span = scint_grid_span(&grid, y);
    SCINT_UNROLL_BY(1)
    for (int x = span.first + int(threadIdx.x) % TEAM; x <= span.last; x += TEAM) {
      const ScintGradient gradient = scint_gradient(&grid.patch, x, y);
      const ScintShares shares = scint_grid_shares(&grid, gain, gradient, x, y);
      uint32_t *const bins[2] = {own_bins + (8 * shares.cell + shares.direction) * 32,
                                 own_bins + (8 * shares.cell + ((shares.direction + 1) & 7)) * 32};
      steepest = fmaxf(steepest, gradient.magnitude);
      SCINT_UNROLL
      for (int i = 0; i < 8; i++)
        atomicAdd(bins[i % 2] + scint_cells_on(i) * 8 * 32,
                  shares.amounts[i / 4][i / 2 % 2][i % 2]);
    }
  }
  return warp_extreme<true>(steepest);
}

/* Sums a bin over all lanes' histograms, and clears it. */
__device__ __forceinline__ uint32_t collect(Run<uint32_t, 4> (&copies)[8]) {
  uint32_t sum = 0;
  SCINT_UNROLL
  for (int i = 0; i < 8; i++) {
    Run<uint32_t, 4> &place = copies[(i + threadIdx.x) % 8];
    const Run<uint32_t, 4> run = place;
    sum += run.at[0] + run.at[1] + run.at[2] + run.at[3];
    place = {};
  }
  return sum;
}

/* By one warp. */
__device__ __forceinline__ void write_descriptor(const Run<uint32_t, 4> bins, uint8_t *descriptor) {
  const auto energy = [&](uint32_t cap) {
    unsigned long long sum = 0;
    SCINT_UNROLL
    for (int i = 0; i < 4; i++)
      sum += scint_bin_energy(min(bins.at[i], cap));
    return warp_sum(sum);
  };
  const uint32_t cap = scint_bin_cap(energy(UINT32_MAX));
  const float gain = scint_descriptor_gain(energy(cap));
  Run<uint8_t, 4> bytes;
  SCINT_UNROLL
  for (int i = 0; i < 4; i++)
    bytes.at[i] = scint_descriptor_byte(min(bins.at[i], cap), gain);
  reinterpret_cast<Run<uint8_t, 4> *>(descriptor)[threadIdx.x] = bytes;
}

__global__ void __launch_bounds__(THREADS, 8)
    write_described(const __grid_constant__ WriteArgs args) {
  __shared__ Run<uint32_t, 4> copies[SCINT_DESCRIPTOR_SIZE][8], bins[SCINT_DESCRIPTOR_SIZE / 4];
  __shared__ float steepest[THREADS / 32];
  ScintDescribedKeypoint *records = write_header<ScintDescribedKeypoint>(args);
  const uint32_t count = args.list.count();
  if (blockIdx.x >= count)
    return;
  collect(copies[threadIdx.x]);
  __syncthreads();
  for (uint32_t i = blockIdx.x; i < count; i += gridDim.x) {
    const ScintRanked keypoint = args.list.sorted[i];
    const ScintGrid grid = scint_grid(&args.space.pyramid, &keypoint);
    float assumed = SCINT_USUAL_STEEPEST;
    for (bool suited = false; !suited;) {
      const float own = add_shares(grid, scint_patch_gain(&grid.patch, assumed),
                                   reinterpret_cast<uint32_t *>(copies) + threadIdx.x % 32);
      if (threadIdx.x % 32 == 0)
        steepest[threadIdx.x / 32] = own;
      __syncthreads();
      bins[threadIdx.x / 4].at[threadIdx.x % 4] = collect(copies[threadIdx.x]);
      suited = scint_gain_suited(
          &assumed, fmaxf(fmaxf(steepest[0], steepest[1]), fmaxf(steepest[2], steepest[3])));
      __syncthreads();
    }
    if (threadIdx.x < 32)
      write_descriptor(bins[threadIdx.x], records[i].descriptor);
    else if (threadIdx.x == 32)
      records[i].keypoint = scint_ranked_keypoint(&args.space.pyramid, &keypoint);
  }
}

} // namespace

void write_keypoints(ScintQueue *queue, const ScintScaleSpace &space, const Ranking &list,
                     ScintResultsHeader *results) {
  launch(queue, space.descriptors ? write_described : write_plain,
         {(space.descriptors ? 32 : 1) * multiprocessors(queue), THREADS},
         WriteArgs{space, list, results});
}

} // namespace scint
