/* Puts keypoints in order without the host knowing how many there are: chunks of the list are
 * sorted, and an entry's place is then the sum of its places in all chunks. */
#include "cuda/sift/stages.cuh"

namespace scint {
namespace {

constexpr int CHUNK = 1024;
constexpr int THREADS = CHUNK / 2;
constexpr int TEAM = 8; /* threads that place one entry */

struct OrderArgs {
  ScintPyramid pyramid;
  KeypointList list;
  uint32_t limit;
  ScintResultsHeader *results;
};

__device__ __forceinline__ uint32_t byte_of(const ScintRanked &ranked, int index) {
  uint32_t word = 0;
  SCINT_UNROLL
  for (int i = 0; i < SCINT_RANK_WORDS; i++)
    word = i == index / 4 ? ranked.words[i] : word;
  return word >> (24 - index % 4 * 8) & 255;
}

/* A keypoint is a function of the site where it settled, so the map of sites can give it again. */
template <class Visit>
__device__ __forceinline__ void for_each_keypoint(const ScintPyramid &pyramid, Visit visit) {
  for (size_t word = threadIdx.x; word < pyramid.taken_words; word += THREADS)
    for (uint32_t bits = pyramid.taken[word]; bits; bits &= bits - 1) {
      const ScintSite site = scint_site_at(&pyramid, word * 32 + __ffs(bits) - 1);
      const ScintCube cube = scint_cube_at(&pyramid, site);
      const ScintFit fit = scint_fit(&cube, pyramid.edge);
      visit(scint_rank(&pyramid, site, &fit));
    }
}

/* If the list overflowed, what it holds depends on timing. It is then refilled with everything up
 * to a bound, which is narrowed byte by byte until that fits and still holds the strongest. */
__global__ void __launch_bounds__(THREADS) settle_list(const __grid_constant__ OrderArgs args) {
  __shared__ uint32_t counts[256], before, within;
  __shared__ ScintRanked bound;
  const KeypointList &list = args.list;
  const uint32_t found = *list.found;
  if (threadIdx.x == 0) {
    *args.results = scint_keypoints_header(args.pyramid.range, found, args.limit);
    *list.listed = found <= list.capacity ? found : 0;
    before = 0;
    within = found;
    memset(&bound, 0xff, sizeof bound);
  }
  if (found <= list.capacity)
    return;
  __syncthreads();

  for (int known = 0; before + within > list.capacity && known < 4 * SCINT_RANK_WORDS; known++) {
    if (threadIdx.x < 256)
      counts[threadIdx.x] = 0;
    __syncthreads();
    for_each_keypoint(args.pyramid, [&](const ScintRanked &ranked) {
      for (int i = 0; i < known; i++)
        if (byte_of(ranked, i) != byte_of(bound, i))
          return;
      atomicAdd(&counts[byte_of(ranked, known)], 1u);
    });
    __syncthreads();
    if (threadIdx.x == 0) {
      uint32_t digit = 0;
      while (before + counts[digit] < args.limit)
        before += counts[digit++];
      within = counts[digit];
      bound.words[known / 4] -= (255 - digit) << (24 - known % 4 * 8);
    }
    __syncthreads();
  }
  for_each_keypoint(args.pyramid, [&](const ScintRanked &ranked) {
    if (scint_ranked_compare(&ranked, &bound) > 0)
      return;
    const uint32_t slot = atomicAdd(list.listed, 1u);
    if (slot < list.capacity)
      list.entries[slot] = ranked;
  });
}

__device__ __forceinline__ uint32_t listed(const KeypointList &list) {
  return min(*list.listed, list.capacity);
}

/* A bitonic sort, of the responses and indices alone unless responses tie. */
__global__ void __launch_bounds__(THREADS) sort_chunks(const __grid_constant__ OrderArgs args) {
  __shared__ ScintRanked entries[CHUNK];
  __shared__ uint2 keys[CHUNK];
  const uint32_t total = listed(args.list);
  for (uint32_t start = blockIdx.x * CHUNK; start < total; start += gridDim.x * CHUNK) {
    const uint32_t count = min(total - start, uint32_t(CHUNK));
    for (uint32_t i = threadIdx.x; i < CHUNK; i += THREADS) {
      if (i < count)
        entries[i] = args.list.entries[start + i];
      keys[i] = {i < count ? entries[i].words[0] : ~0u, i};
    }
    const auto precedes = [&](uint2 a, uint2 b) {
      if (a.x != b.x)
        return a.x < b.x;
      if (a.y >= count || b.y >= count)
        return a.y < b.y;
      return scint_ranked_compare(&entries[a.y], &entries[b.y]) < 0;
    };
    for (uint32_t size = 2; size < 2 * count; size *= 2)
      for (uint32_t gap = size / 2; gap > 0; gap /= 2) {
        __syncthreads();
        const uint32_t low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
        const uint2 a = keys[low], b = keys[low + gap];
        if (precedes(b, a) == !(low & size)) {
          keys[low] = b;
          keys[low + gap] = a;
        }
      }
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < count; i += THREADS)
      args.list.entries[start + i] = entries[keys[i].y];
    __syncthreads();
  }
}

/* How many of a sorted chunk come before `entry`. Equal ones do if `ties_precede`. */
__device__ __forceinline__ uint32_t place_in(const ScintRanked *chunk, uint32_t count,
                                             const ScintRanked &entry, bool ties_precede) {
  uint32_t low = 0, high = count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (scint_ranked_compare(&chunk[middle], &entry) < int(ties_precede))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

__global__ void __launch_bounds__(THREADS) place_entries(const __grid_constant__ OrderArgs args) {
  const uint32_t total = listed(args.list), member = threadIdx.x % TEAM;
  for (uint32_t first = blockIdx.x * (THREADS / TEAM); first < total;
       first += gridDim.x * (THREADS / TEAM)) {
    const uint32_t index = min(first + threadIdx.x / TEAM, total - 1), own = index / CHUNK * CHUNK;
    const ScintRanked entry = args.list.entries[index];
    uint32_t place = 0;
    for (uint32_t start = member * CHUNK; start < total && place < args.limit;
         start += TEAM * CHUNK)
      place += start == own ? index - own
                            : place_in(args.list.entries + start,
                                       min(total - start, uint32_t(CHUNK)), entry, start < own);
    SCINT_UNROLL
    for (int other = 1; other < TEAM; other *= 2)
      place += __shfl_xor_sync(ALL_LANES, place, other);
    if (member == 0 && place < args.limit && first + threadIdx.x / TEAM < total)
      reinterpret_cast<ScintKeypoint *>(args.results + 1)[place] = scint_ranked_keypoint(&entry);
  }
}

} // namespace

void write_in_order(ScintQueue *queue, const ScintScaleSpace &space, const KeypointList &list,
                    ScintResultsHeader *results) {
  const OrderArgs args = {space.pyramid, list, space.max_points, results};
  const int units = multiprocessors(queue);
  launch(queue, settle_list, {1, THREADS}, args);
  launch(queue, sort_chunks, {scint_min(scint_div_up(int(list.capacity), CHUNK), units), THREADS},
         args);
  launch(queue, place_entries, {2 * units, THREADS}, args);
}

} // namespace scint
