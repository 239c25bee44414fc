/* Finds and refines extrema. A warp walks down a strip of three layers and notes the few pixels
 * that equal the extreme of their 3 x 3 x 3 cube; only those get the exact test. */
#include "cuda/samples.cuh"
#include "cuda/sift/stages.cuh"

namespace scint {
namespace {

constexpr int WARPS = 4;
constexpr int LAYERS = 3;
constexpr int ROWS = 16;  /* for each warp; with two pixels to a lane, a word of flags */
constexpr int WIDTH = 60; /* the first and last lanes only serve their neighbours */

struct SearchArgs {
  ScintPyramid pyramid;
  Tiling tiling;
  Findings findings;
};

struct Bounds {
  float low, high;
};

__device__ __forceinline__ Bounds join(Bounds a, Bounds b) {
  return {fminf(a.low, b.low), fmaxf(a.high, b.high)};
}

/* Two pixels of one row: their differences of Gaussians, and the bounds over layers and columns. */
struct Row {
  float centre[LAYERS][2];
  Bounds bounds[LAYERS][2];
};

__device__ __forceinline__ Row load_row(const float *const (&levels)[LAYERS + 3], size_t offset) {
  Run<float, 2> gaussians[LAYERS + 3];
  SCINT_UNROLL
  for (int l = 0; l < LAYERS + 3; l++)
    gaussians[l] = *reinterpret_cast<const Run<float, 2> *>(levels[l] + offset);
  Row row;
  SCINT_UNROLL
  for (int l = 0; l < LAYERS; l++) {
    Bounds own[2];
    SCINT_UNROLL
    for (int i = 0; i < 2; i++) {
      const float below = gaussians[l + 1].at[i] - gaussians[l].at[i];
      const float centre = gaussians[l + 2].at[i] - gaussians[l + 1].at[i];
      const float above = gaussians[l + 3].at[i] - gaussians[l + 2].at[i];
      row.centre[l][i] = centre;
      own[i] = join(join({below, below}, {centre, centre}), {above, above});
    }
    const Bounds both = join(own[0], own[1]);
    row.bounds[l][0] = join(both, {__shfl_up_sync(ALL_LANES, own[1].low, 1),
                                   __shfl_up_sync(ALL_LANES, own[1].high, 1)});
    row.bounds[l][1] = join(both, {__shfl_down_sync(ALL_LANES, own[0].low, 1),
                                   __shfl_down_sync(ALL_LANES, own[0].high, 1)});
  }
  return row;
}

/* Sets bit 2 * row + column of each layer's flags. */
__device__ __forceinline__ void flag_strip(const ScintPyramid &pyramid, const ScintSite &corner,
                                           uint32_t (&flags)[LAYERS]) {
  const ScintOctave &octave = pyramid.octaves[corner.octave];
  const float *levels[LAYERS + 3];
  SCINT_UNROLL
  for (int l = 0; l < LAYERS + 3; l++)
    levels[l] = scint_level_row(&octave, scint_min(corner.layer - 1 + l, pyramid.layers + 2), 0) +
                scint_min(corner.x, octave.pitch - 2);
  const auto load = [&](int y) {
    return load_row(levels, size_t(scint_min(y, octave.height - 1)) * octave.pitch);
  };
  Row above = load(corner.y - 1), middle = load(corner.y);
  SCINT_UNROLL_BY(4)
  for (int r = 0; r < ROWS; r++) {
    const Row below = load(corner.y + r + 1);
    SCINT_UNROLL
    for (int l = 0; l < LAYERS; l++) {
      SCINT_UNROLL
      for (int i = 0; i < 2; i++) {
        const Bounds cube = join(join(above.bounds[l][i], middle.bounds[l][i]), below.bounds[l][i]);
        const float value = middle.centre[l][i];
        if ((value == cube.low || value == cube.high) && fabsf(value) > pyramid.threshold)
          flags[l] |= 1u << (2 * r + i);
      }
    }
    above = middle;
    middle = below;
  }
}

__device__ __forceinline__ void try_site(const SearchArgs &args, ScintSite site) {
  const ScintPyramid *pyramid = &args.pyramid;
  const ScintOctave &octave = pyramid->octaves[site.octave];
  ScintFit fit;
  if (site.x < SCINT_SIFT_BORDER || site.x >= octave.width - SCINT_SIFT_BORDER ||
      site.y >= octave.height - SCINT_SIFT_BORDER || site.layer > pyramid->layers ||
      !scint_refine(pyramid, &site, &fit))
    return;
  const ScintRanked ranked = scint_rank(pyramid, site, &fit);
  const size_t index = scint_site_index(pyramid, site);
  const uint32_t bit = 1u << index % 32;
  if (scint_lies_on_measurement(pyramid, args.findings.frame, &ranked) &&
      !(atomicOr(&pyramid->taken[index / 32], bit) & bit))
    args.findings.list.add(ranked);
}

__global__ void __launch_bounds__(32 * WARPS)
    search_strips(const __grid_constant__ SearchArgs args) {
  const Tiling::Tile tile = args.tiling.tile(blockIdx.x);
  const int lane = threadIdx.x;
  /* Lane 1 starts on the even column just before the border. */
  const ScintSite corner = {tile.octave, SCINT_SIFT_BORDER - 3 + tile.column * WIDTH + 2 * lane,
                            SCINT_SIFT_BORDER + int(tile.row * WARPS + threadIdx.y) * ROWS,
                            1 + int(blockIdx.y) * LAYERS};
  if (corner.y >= args.pyramid.octaves[tile.octave].height - SCINT_SIFT_BORDER)
    return;
  uint32_t flags[LAYERS] = {};
  flag_strip(args.pyramid, corner, flags);
  if (lane == 0 || lane == 31)
    return;
  /* One loop for all layers, so that the lanes refine side by side. */
  while (flags[0] | flags[1] | flags[2]) {
    const int l = flags[0] ? 0 : flags[1] ? 1 : 2;
    const int bit = __ffs(flags[0] ? flags[0] : flags[1] ? flags[1] : flags[2]) - 1;
    SCINT_UNROLL
    for (int i = 0; i < LAYERS; i++)
      flags[i] ^= uint32_t(i == l) << bit;
    try_site(args, {corner.octave, corner.x + bit % 2, corner.y + bit / 2, corner.layer + l});
  }
}

} // namespace

void add_search(Chain &chain, const ScintPyramid &pyramid, const Findings &findings, int first,
                int last) {
  const Tiling tiling(pyramid, first, last, WIDTH, WARPS * ROWS, 2 * SCINT_SIFT_BORDER - 1);
  const dim3 blocks(tiling.blocks, scint_div_up(pyramid.layers, LAYERS));
  chain.add(search_strips, {blocks, dim3(32, WARPS)}, SearchArgs{pyramid, tiling, findings});
}

} // namespace scint
