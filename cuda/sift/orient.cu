/* A warp measures each site's orientations. The sites are in order already, so listing each for its
 * angles in turn keeps them so. */
#include "core/patch_math.h"
#include "cuda/sift/stages.cuh"
#include "cuda/teams.cuh"

namespace scint {
namespace {

constexpr int WARPS = 4, LISTING_THREADS = 1024;

struct OrientArgs {
  TakenSites taken;
  Ranking sites, keypoints;
  uint32_t *counts; /* of each site's angles */
  float *angles;    /* ascending */
  uint32_t *census; /* of all angles, if not all sites are listed */
};

struct Histogram {
  uint32_t votes[SCINT_DIRECTIONS];
  float smoothed[SCINT_DIRECTIONS], angles[SCINT_DIRECTIONS];
};

__device__ __forceinline__ float sum_votes(const ScintPatch &patch, float gain, uint32_t *votes) {
  for (int k = threadIdx.x; k < SCINT_DIRECTIONS; k += 32)
    votes[k] = 0;
  __syncwarp();
  const int width = patch.right - patch.left + 1, rows = 32 / width, columns = 32 % width;
  float steepest = 0;
  for (int x = patch.left + int(threadIdx.x) % width, y = patch.top + int(threadIdx.x) / width;
       y <= patch.bottom;) {
    const ScintVote vote = scint_orientation_vote(&patch, gain, x, y);
    atomicAdd(&votes[vote.direction], vote.amount);
    steepest = fmaxf(steepest, vote.magnitude);
    x += columns;
    y += rows + (x > patch.right);
    x -= x > patch.right ? width : 0;
  }
  __syncwarp();
  return warp_extreme<true>(steepest);
}

/* Leaves each direction's angle or -1, and returns how many there are. */
__device__ __forceinline__ uint32_t orient(const ScintPyramid &pyramid, const ScintRanked &site,
                                           Histogram &histogram) {
  const ScintPatch patch = scint_orientation_patch(&pyramid, &site);
  for (float assumed = SCINT_USUAL_STEEPEST;;)
    if (scint_gain_suited(&assumed,
                          sum_votes(patch, scint_patch_gain(&patch, assumed), histogram.votes)))
      break;
  float highest = 0;
  for (int k = threadIdx.x; k < SCINT_DIRECTIONS; k += 32) {
    histogram.smoothed[k] = scint_smoothed_votes(histogram.votes, k);
    highest = fmaxf(highest, histogram.smoothed[k]);
  }
  __syncwarp();
  highest = warp_extreme<true>(highest);
  uint32_t count = 0;
  for (int k = threadIdx.x; k < SCINT_DIRECTIONS; k += 32) {
    histogram.angles[k] = scint_angle_at(histogram.smoothed, k, highest);
    count += histogram.angles[k] >= 0;
  }
  __syncwarp();
  return warp_sum(count);
}

__global__ void __launch_bounds__(32 * WARPS)
    orient_sites(const __grid_constant__ OrientArgs args) {
  __shared__ Histogram histograms[WARPS];
  Histogram &histogram = histograms[threadIdx.y];
  if (blockIdx.x == 0 && threadIdx.y == 0 && threadIdx.x == 0)
    *args.census = 0;
  for (uint32_t i = blockIdx.x * WARPS + threadIdx.y; i < args.sites.count();
       i += gridDim.x * WARPS) {
    const uint32_t count = orient(args.taken.pyramid, args.sites.sorted[i], histogram);
    if (threadIdx.x == 0)
      args.counts[i] = count;
    for (int k = threadIdx.x; k < SCINT_DIRECTIONS; k += 32) {
      const float angle = histogram.angles[k];
      if (angle < 0)
        continue;
      uint32_t place = 0;
      for (int other = 0; count > 1 && other < SCINT_DIRECTIONS; other++)
        place += histogram.angles[other] >= 0 && histogram.angles[other] < angle;
      args.angles[size_t(i) * SCINT_MAX_ORIENTATIONS + place] = angle;
    }
  }
}

__global__ void __launch_bounds__(32 * WARPS, 4)
    count_all_angles(const __grid_constant__ OrientArgs args) {
  __shared__ Histogram histograms[WARPS];
  if (*args.sites.found == *args.sites.listed)
    return;
  uint32_t count = 0;
  for (size_t word = blockIdx.x * WARPS + threadIdx.y; word < args.taken.words();
       word += gridDim.x * WARPS)
    args.taken.visit_word(word, [&](const ScintRanked &site) {
      count += orient(args.taken.pyramid, site, histograms[threadIdx.y]);
    });
  if (threadIdx.x == 0)
    atomicAdd(args.census, count);
}

__global__ void __launch_bounds__(LISTING_THREADS)
    list_angles(const __grid_constant__ OrientArgs args) {
  const Ranking &keypoints = args.keypoints;
  const uint32_t sites = args.sites.count();
  /* Each block lists a stretch of the sites, and counts for itself all that come before. */
  const uint32_t rounds = (sites + gridDim.x * LISTING_THREADS - 1) / (gridDim.x * LISTING_THREADS);
  const uint32_t first = min(blockIdx.x * rounds * LISTING_THREADS, sites),
                 last = min(first + rounds * LISTING_THREADS, sites);
  if (first == last && blockIdx.x > 0)
    return;
  uint32_t total = 0;
  for (uint32_t i = threadIdx.x; i < first; i += LISTING_THREADS)
    total += args.counts[i];
  total = block_scan<LISTING_THREADS>(total).total;
  for (uint32_t start = first; start < last; start += LISTING_THREADS) {
    const uint32_t i = start + threadIdx.x, count = i < last ? args.counts[i] : 0;
    const Scan<uint32_t> scan = block_scan<LISTING_THREADS>(count);
    for (uint32_t k = 0; k < count && total + scan.before + k < keypoints.ordered; k++) {
      ScintRanked keypoint = args.sites.sorted[i];
      keypoint.words[SCINT_ANGLE_WORD] =
          scint_float_bits(args.angles[size_t(i) * SCINT_MAX_ORIENTATIONS + k]);
      keypoints.sorted[total + scan.before + k] = keypoint;
    }
    total += scan.total;
  }
  if (threadIdx.x == 0 && last == sites) {
    *keypoints.listed = total;
    *keypoints.found = max(total, *args.census);
  }
}

} // namespace

Ranking add_orientations(Chain &chain, ScintWorkspace *workspace, const ScintPyramid &pyramid,
                         const Ranking &sites) {
  const Ranking keypoints = {nullptr,
                             allocate<ScintRanked>(workspace, sites.limit),
                             0,
                             sites.limit,
                             sites.limit,
                             allocate<uint32_t>(workspace, 1),
                             allocate<uint32_t>(workspace, 1)};
  const OrientArgs args = {
      {pyramid},
      sites,
      keypoints,
      allocate<uint32_t>(workspace, sites.capacity),
      allocate<float>(workspace, size_t(sites.capacity) * SCINT_MAX_ORIENTATIONS),
      allocate<uint32_t>(workspace, 1)};
  const int units = multiprocessors(workspace->queue);
  chain.add(orient_sites, {16 * units, dim3(32, WARPS)}, args);
  chain.add(count_all_angles, {4 * units, dim3(32, WARPS)}, args);
  chain.add(list_angles, {scint_min(units, 32), LISTING_THREADS}, args);
  return keypoints;
}

} // namespace scint
