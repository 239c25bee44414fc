/* Joseph's projector. A block follows one bundle of rays through the frame, band by band, with
 * the band's window in shared memory. Each line of the band has banks of its own, and each lane
 * visits the lines in a different order, so no geometry causes a bank conflict. */
#include "core/bundles.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {
namespace {

constexpr int LINES = SCINT_BAND_LINES;
constexpr int THREADS = 512;
constexpr int VIEWS_AT_ONCE = THREADS / SCINT_BUNDLE_BINS;
constexpr int RAYS = 8; /* for each thread */

/* Positions are fixed-point, modulo 512, which exceeds any window. Their fraction is as fine as a
 * float's mantissa, however large the frame. */
constexpr int FRACTION_BITS = 23;

/* The frame as float [band][position][line], by `transposed`; null if no view needs it. */
struct Bands {
  float *samples[2];
  int length[2];
};

struct ArrangeArgs {
  ScintImage image;
  Bands bands;
};

constexpr int ARRANGE_TILE = 32;

template <ScintSample SAMPLE>
__global__ void arrange_bands(const __grid_constant__ ArrangeArgs args) {
  __shared__ float tile[ARRANGE_TILE][ARRANGE_TILE + 1];
  const ScintImage &image = args.image;
  const int left = blockIdx.x * ARRANGE_TILE, top = blockIdx.y * ARRANGE_TILE;
  const int column = threadIdx.x % 8 * 4, row = threadIdx.x / 8;
  const bool inside = left + column < image.width && top + row < image.height;
  Run<TypeOf<SAMPLE>, 4> run = {};
  if (inside)
    run = load_run<TypeOf<SAMPLE>, 4>(image, left + column, top + row);
  SCINT_UNROLL
  for (int i = 0; i < 4; i++)
    tile[row][column + i] = left + column + i < image.width ? float(run.at[i]) : 0;
  __syncthreads();

  const int position = threadIdx.x / 4 % ARRANGE_TILE;
  const int line = threadIdx.x / (4 * ARRANGE_TILE) * LINES + threadIdx.x % 4 * 4;
  SCINT_UNROLL
  for (int transposed = 0; transposed < 2; transposed++) {
    const int length = args.bands.length[transposed], lines = args.bands.length[!transposed];
    const int at = (transposed ? top : left) + position;
    const int band = ((transposed ? left : top) + line) / LINES;
    Run<float, 4> out;
    SCINT_UNROLL
    for (int i = 0; i < 4; i++)
      out.at[i] = transposed ? tile[position][line + i] : tile[line + i][position];
    if (args.bands.samples[transposed] && at < length && band * LINES < lines)
      *reinterpret_cast<Run<float, 4> *>(args.bands.samples[transposed] +
                                         (size_t(band) * length + at) * LINES + line % LINES) = out;
  }
}

struct ProjectArgs {
  Bands bands;
  const ScintSortedView *views;
  const ScintBundle *bundles;
  const ScintWindow *windows;
  ScintImage sinogram;
};

/* Between a position and the next, a line's value is intercept + (1 + fraction) * slope, because
 * 1 + fraction is one bit operation away from the position. */
struct alignas(8) Segment {
  float intercept, slope;
};

/* A thread takes two lines of a few neighbouring positions. */
__device__ __forceinline__ void load_window(Run<Segment, 2> *segments, const float *band,
                                            int length, ScintWindow window) {
  constexpr int PAIRS = LINES / 2, STEPS = SCINT_WINDOW_WIDTH / (THREADS / PAIRS);
  const int column = threadIdx.x / PAIRS * STEPS, first = window.start + column;
  if (column >= window.width)
    return;
  const auto *pairs =
      reinterpret_cast<const Run<float, 2> *>(band) + (first * PAIRS + int(threadIdx.x % PAIRS));
  Run<float, 2> samples[STEPS + 1] = {};
  SCINT_UNROLL
  for (int i = 0; i <= STEPS; i++)
    if (unsigned(first + i) < unsigned(length))
      samples[i] = pairs[i * PAIRS];
  SCINT_UNROLL
  for (int i = 0; i < STEPS; i++) {
    Run<Segment, 2> pair;
    SCINT_UNROLL
    for (int k = 0; k < 2; k++) {
      const float slope = samples[i + 1].at[k] - samples[i].at[k];
      pair.at[k] = {samples[i].at[k] - slope, slope};
    }
    segments[(column + i) * PAIRS + threadIdx.x % PAIRS] = pair;
  }
}

struct Ray {
  uint32_t start; /* on the bundle's first line */
  int per_band;
  float sum;
};

/* Adds one band to COUNT rays, which share the work of finding each line. */
template <int COUNT>
__device__ __forceinline__ void add_band(const uint8_t *segments, Ray *rays, int band,
                                         ScintWindow window, int length) {
  constexpr uint32_t COLUMN_BYTES = LINES * sizeof(Segment), COLUMN_BITS = 7;
  static_assert(COLUMN_BYTES == 1 << COLUMN_BITS);
  uint32_t start[COUNT], per_byte[COUNT];
  bool meets_frame = false;
  SCINT_UNROLL
  for (int j = 0; j < COUNT; j++) {
    start[j] = rays[j].start + uint32_t(rays[j].per_band) * band -
               (uint32_t(window.start) << FRACTION_BITS);
    per_byte[j] = (rays[j].per_band + int(COLUMN_BYTES / 2)) >> COLUMN_BITS;
    meets_frame |=
        (start[j] >> FRACTION_BITS) + window.start + LINES + 1 < unsigned(length + 2 * LINES + 1);
  }
  if (!meets_frame)
    return;
  float sums[COUNT];
  SCINT_UNROLL
  for (int k = 0; k < LINES; k++) {
    const uint32_t line_offset = (threadIdx.x % LINES * sizeof(Segment)) ^ (k * sizeof(Segment));
    SCINT_UNROLL
    for (int j = 0; j < COUNT; j++) {
      const uint32_t position = start[j] + per_byte[j] * line_offset;
      const uint32_t offset =
          mask_and_set<~(COLUMN_BYTES - 1)>(position >> (FRACTION_BITS - COLUMN_BITS), line_offset);
      const Segment segment = *reinterpret_cast<const Segment *>(segments + offset);
      const float one_and_fraction = __uint_as_float(mask_and_set<0x7fffff>(position, 0x3f800000));
      const float value = fmaf(one_and_fraction, segment.slope, segment.intercept);
      sums[j] = k ? sums[j] + value : value;
    }
  }
  SCINT_UNROLL
  for (int j = 0; j < COUNT; j++)
    rays[j].sum += sums[j];
}

__device__ __forceinline__ uint32_t to_fixed(double position) {
  return uint32_t(llrint(position * (1 << FRACTION_BITS)));
}

__global__ void __launch_bounds__(THREADS, 2)
    project_bundles(const __grid_constant__ ProjectArgs args) {
  __shared__ Run<Segment, 2> segments[SCINT_WINDOW_WIDTH * LINES / 2];
  const ScintBundle &bundle = args.bundles[blockIdx.x];
  const int bin = bundle.first_bin + threadIdx.x % SCINT_BUNDLE_BINS;
  const int first_view = threadIdx.x / SCINT_BUNDLE_BINS;
  const ScintSortedView *views = args.views + bundle.first_view + first_view;
  const int n_rays =
      bin < args.sinogram.width ? scint_div_up(bundle.n_views - first_view, VIEWS_AT_ONCE) : 0;
  const bool transposed = args.views[bundle.first_view].view.transposed;
  const int length = args.bands.length[transposed];

  Ray rays[RAYS] = {};
  SCINT_UNROLL
  for (int j = 0; j < RAYS; j++)
    if (j < n_rays) {
      const ScintView *view = &views[j * VIEWS_AT_ONCE].view;
      rays[j] = {to_fixed(scint_ray_position(view, bin, bundle.first_band * LINES)),
                 int(to_fixed(view->per_line * LINES)), 0};
    }

  for (int b = 0; b < bundle.n_bands; b++) {
    const ScintWindow window = args.windows[bundle.first_window + b];
    __syncthreads();
    load_window(segments,
                args.bands.samples[transposed] + unsigned((bundle.first_band + b) * length * LINES),
                length, window);
    __syncthreads();
    const uint8_t *bytes = reinterpret_cast<const uint8_t *>(segments);
    SCINT_UNROLL
    for (int j = 0; j < RAYS; j += 4) {
      if (j + 4 <= n_rays) {
        add_band<4>(bytes, rays + j, b, window, length);
        continue;
      }
      SCINT_UNROLL
      for (int k = j; k < j + 3; k++)
        if (k < n_rays)
          add_band<1>(bytes, rays + k, b, window, length);
    }
  }

  SCINT_UNROLL
  for (int j = 0; j < RAYS; j++)
    if (j < n_rays) {
      const ScintSortedView &view = views[j * VIEWS_AT_ONCE];
      float *row = reinterpret_cast<float *>(scint_image_row(&args.sinogram, view.row));
      row[view.reversed ? args.sinogram.width - 1 - bin : bin] = rays[j].sum * view.view.weight;
    }
}

struct Projector {
  ProjectArgs args;
  int n_bundles;
};

/* More views to a bundle share each window more widely, but small scans must fill the GPU. */
int views_per_bundle(ScintQueue *queue, const ScintProjection &projection) {
  const int strips = projection.n_views * scint_div_up(projection.n_bins, SCINT_BUNDLE_BINS);
  return VIEWS_AT_ONCE * scint_clamp(strips / (VIEWS_AT_ONCE * multiprocessors(queue)), 1, RAYS);
}

} // namespace

void *prepare_projection(ScintWorkspace *workspace, const ScintProjection *projection) {
  Projector *projector = adopt(workspace, new Projector{});
  ProjectArgs &args = projector->args;
  ScintBundles plan =
      scint_bundles_make(projection, views_per_bundle(workspace->queue, *projection));
  args.views = upload(workspace, plan.views, projection->n_views);
  args.bundles = upload<ScintBundle>(workspace, plan.bundles);
  args.windows = upload<ScintWindow>(workspace, plan.windows);
  projector->n_bundles = int(plan.bundles->len);
  for (const bool transposed : {false, true}) {
    args.bands.length[transposed] = scint_line_length(projection, transposed);
    if (plan.views[transposed ? projection->n_views - 1 : 0].view.transposed == transposed)
      args.bands.samples[transposed] = allocate<float>(
          workspace, scint_round_up(scint_line_count(projection, transposed), LINES) *
                         args.bands.length[transposed]);
  }
  scint_bundles_clear(&plan);
  return projector;
}

void project(ScintQueue *queue, void *state, const ScintImage *image, const ScintImage *sinogram) {
  Projector *projector = static_cast<Projector *>(state);
  const dim3 tiles(scint_div_up(image->width, ARRANGE_TILE),
                   scint_div_up(image->height, ARRANGE_TILE));
  SCINT_WITH_SAMPLE(image->sample, sample,
                    launch(queue, arrange_bands<sample>, {tiles, ARRANGE_TILE * ARRANGE_TILE / 4},
                           ArrangeArgs{*image, projector->args.bands}));
  projector->args.sinogram = *sinogram;
  launch(queue, project_bundles, {projector->n_bundles, THREADS}, projector->args);
}

} // namespace scint
