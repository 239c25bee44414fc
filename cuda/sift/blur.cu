/* The Gaussian levels. Each kernel sums down the columns, then along the rows, tap by tap in the
 * same order as the CPU back end. */
#include "cuda/samples.cuh"
#include "cuda/sift/stages.cuh"

namespace scint {
namespace {

constexpr int THREADS = 256; /* and the columns of a tile, halo included */
constexpr int MAX_UNROLLED_RADIUS = 24;

struct BlurArgs {
  ScintPyramid pyramid;
  Tiling tiling;
  int level;
  int radius;
  const float *wide_taps;
  float taps[2 * MAX_UNROLLED_RADIUS + 1];
};

/* Writes pixels from a multiple of N, and seeds the next octave with every second one. Runs may
 * spill into the padding, which is the pyramid's own. */
template <int N>
__device__ __forceinline__ void store_level(const BlurArgs &args, int o, int x, int y,
                                            const Run<float, N> &run) {
  const ScintOctave *octave = &args.pyramid.octaves[o];
  *reinterpret_cast<Run<float, N> *>(scint_level_row(octave, args.level, y) + x) = run;
  if (args.level != args.pyramid.layers || o + 1 == args.pyramid.n_octaves || (x | y) & 1 ||
      x / 2 >= octave[1].width || y / 2 >= octave[1].height)
    return;
  Run<float, (N + 1) / 2> halved;
  SCINT_UNROLL
  for (int i = 0; i < N; i += 2)
    halved.at[i / 2] = run.at[i];
  *reinterpret_cast<decltype(halved) *>(scint_level_row(octave + 1, 0, y / 2) + x / 2) = halved;
}

template <int RADIUS>
constexpr int HALO = (RADIUS + 3) / 4 * 4;

template <int RADIUS, int ROWS>
__global__ void __launch_bounds__(THREADS) blur_tile(const __grid_constant__ BlurArgs args) {
  constexpr int WIDTH = THREADS - 2 * HALO<RADIUS>;
  __shared__ Run<float, 4> tile[ROWS][THREADS / 4];
  __shared__ uint32_t row_starts[ROWS + 2 * RADIUS];
  const Tiling::Tile place = args.tiling.tile(blockIdx.x);
  const ScintOctave &octave = args.pyramid.octaves[place.octave];
  const int left = place.column * WIDTH, top = place.row * ROWS, thread = threadIdx.x;
  if (thread < ROWS + 2 * RADIUS)
    row_starts[thread] =
        uint32_t(scint_mirror(top - RADIUS + thread, octave.height)) * octave.pitch;
  __syncthreads();

  if (left + thread < octave.width + 2 * HALO<RADIUS> + 3) {
    const float *column = scint_level_row(&octave, scint_source_level(args.level), 0) +
                          scint_mirror(left - HALO<RADIUS> + thread, octave.width);
    float in[ROWS + 2 * RADIUS];
    SCINT_UNROLL
    for (int i = 0; i < ROWS + 2 * RADIUS; i++)
      in[i] = column[row_starts[i]];
    SCINT_UNROLL
    for (int r = 0; r < ROWS; r++) {
      float sum = 0;
      SCINT_UNROLL
      for (int k = 0; k <= 2 * RADIUS; k++)
        sum = fmaf(args.taps[k], in[r + k], sum);
      tile[r][thread / 4].at[thread % 4] = sum;
    }
  }
  __syncthreads();

  const int quad = thread % (THREADS / 4), x = left + 4 * quad;
  if (4 * quad >= WIDTH || x >= octave.width)
    return;
  for (int r = thread / (THREADS / 4); r < scint_min(ROWS, octave.height - top); r += 4) {
    Run<float, 4> in[HALO<RADIUS> / 2 + 1], sums = {};
    SCINT_UNROLL
    for (int i = 0; i <= HALO<RADIUS> / 2; i++)
      in[i] = tile[r][quad + i];
    SCINT_UNROLL
    for (int k = 0; k <= 2 * RADIUS; k++) {
      SCINT_UNROLL
      for (int i = 0; i < 4; i++) {
        const int at = HALO<RADIUS> - RADIUS + k + i;
        sums.at[i] = fmaf(args.taps[k], in[at / 4].at[at % 4], sums.at[i]);
      }
    }
    store_level(args, place.octave, x, top + r, sums);
  }
}

/* For radii that would not fit in registers: THREADS pixels of one row. */
__global__ void blur_wide(const __grid_constant__ BlurArgs args) {
  __shared__ float row[THREADS + 2 * SCINT_MAX_BLUR_RADIUS];
  const Tiling::Tile place = args.tiling.tile(blockIdx.x);
  const ScintOctave &octave = args.pyramid.octaves[place.octave];
  const int left = place.column * THREADS, y = place.row, radius = args.radius;
  const int width = scint_min(THREADS, octave.width - left),
            source = scint_source_level(args.level);
  for (int i = threadIdx.x; i < width + 2 * radius; i += THREADS) {
    const int x = scint_mirror(left - radius + i, octave.width);
    float sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
      sum = fmaf(args.wide_taps[k],
                 scint_level_row(&octave, source, scint_mirror(y - radius + k, octave.height))[x],
                 sum);
    row[i] = sum;
  }
  __syncthreads();
  if (int(threadIdx.x) >= width)
    return;
  float sum = 0;
  for (int k = 0; k <= 2 * radius; k++)
    sum = fmaf(args.wide_taps[k], row[threadIdx.x + k], sum);
  store_level<1>(args, place.octave, left + threadIdx.x, y, {{sum}});
}

/* One level of the octaves [first, last). */
struct Step {
  Chain &chain;
  ScintWorkspace *workspace;
  const ScintScaleSpace &space;
  int level, first, last;

  void add(void (*kernel)(BlurArgs), const Tiling &tiling, int radius) const {
    const ScintGaussian &blur = space.blurs[level];
    BlurArgs args = {space.pyramid, tiling, level, radius, nullptr, {}};
    if (radius > MAX_UNROLLED_RADIUS)
      args.wide_taps = upload(workspace, blur.taps, 2 * radius + 1);
    else
      memcpy(args.taps + radius - blur.radius, blur.taps, (2 * blur.radius + 1) * sizeof(float));
    chain.add(kernel, {tiling.blocks, THREADS}, args);
  }

  /* Takes the first radius that is large enough; taps past the true radius are zero. */
  template <int RADIUS, int... LARGER>
  void add_fitting() const {
    constexpr int WIDTH = THREADS - 2 * HALO<RADIUS>;
    if (space.blurs[level].radius <= RADIUS) {
      /* Tall tiles read less halo, but a small octave would leave most of the GPU idle. */
      const Tiling tall(space.pyramid, first, last, WIDTH, 32);
      if (tall.blocks >= 2 * multiprocessors(workspace->queue))
        add(blur_tile<RADIUS, 32>, tall, RADIUS);
      else
        add(blur_tile<RADIUS, 8>, Tiling(space.pyramid, first, last, WIDTH, 8), RADIUS);
    } else if constexpr (sizeof...(LARGER) > 0) {
      add_fitting<LARGER...>();
    } else {
      add(blur_wide, Tiling(space.pyramid, first, last, THREADS, 1), space.blurs[level].radius);
    }
  }
};

} // namespace

void add_blur(Chain &chain, ScintWorkspace *workspace, const ScintScaleSpace &space, int level,
              int first, int last) {
  Step{chain, workspace, space, level, first, last}
      .add_fitting<5, 6, 8, 10, 13, 18, MAX_UNROLLED_RADIUS>();
}

} // namespace scint
