#include "core/range_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {
namespace {

constexpr int THREADS = 256;
constexpr int RUN = 4;

struct Pass {
  ScintMeasurement measurement;
  int pass;
};

template <ScintSample SAMPLE>
__global__ void count_keys(const __grid_constant__ Pass args) {
  __shared__ uint32_t counts[SCINT_STATS][256];
  const ScintImage &image = args.measurement.image;
  const ScintRangeRule &rule = args.measurement.rule;
  ScintSelection *selection = args.measurement.selection;
  uint32_t prefix[SCINT_STATS];
  SCINT_UNROLL
  for (int stat = 0; stat < SCINT_STATS; stat++) {
    counts[stat][threadIdx.x] = 0;
    prefix[stat] = selection->prefix[stat];
  }
  __syncthreads();

  const int x = (blockIdx.x * THREADS + threadIdx.x) * RUN;
  for (int y = blockIdx.y; y < image.height && x < image.width; y += gridDim.y) {
    const auto run = load_run<TypeOf<SAMPLE>, RUN>(image, x, y);
    float values[RUN + 1];
    SCINT_UNROLL
    for (int i = 0; i < RUN; i++)
      values[i] = x + i < image.width ? float(run.at[i]) : NAN;
    values[RUN] = x + RUN < image.width
                      ? scint_load_sample(scint_image_row(&image, y), SAMPLE, x + RUN)
                      : NAN;
    SCINT_UNROLL
    for (int stat = 0; stat < SCINT_STATS; stat++) {
      if (!scint_is_counted(&rule, stat, args.pass))
        continue;
      SCINT_UNROLL
      for (int i = 0; i < RUN; i++) {
        const int bin = scint_selection_bin(&rule, SAMPLE, args.pass, stat, prefix[stat], values[i],
                                            values[i + 1]);
        if (bin >= 0)
          atomicAdd(&counts[stat][bin], 1u);
      }
    }
  }
  __syncthreads();
  for (int stat = 0; stat < SCINT_STATS; stat++)
    if (counts[stat][threadIdx.x])
      atomicAdd(&selection->counts[stat][threadIdx.x], counts[stat][threadIdx.x]);
}

__global__ void narrow_keys(const __grid_constant__ Pass args) {
  __shared__ uint32_t counts[SCINT_STATS][257];
  ScintSelection *selection = args.measurement.selection;
  for (int stat = 0; stat < SCINT_STATS; stat++) {
    counts[stat][threadIdx.x] = selection->counts[stat][threadIdx.x];
    selection->counts[stat][threadIdx.x] = 0;
  }
  __syncthreads();
  const int stat = threadIdx.x;
  if (stat < SCINT_STATS)
    scint_selection_narrow(selection, counts[scint_histogram_of(stat, args.pass)], stat, args.pass);
  __syncthreads();
  if (threadIdx.x == 0 && args.pass == scint_key_bytes(args.measurement.image.sample) - 1)
    scint_range_update(&args.measurement);
}

} // namespace

void measure_range(ScintQueue *queue, const ScintMeasurement *measurement) {
  const ScintImage &image = measurement->image;
  const int across = scint_div_up(image.width, THREADS * RUN);
  const dim3 blocks(across,
                    scint_min(scint_div_up(8 * multiprocessors(queue), across), image.height));
  for (int pass = 0; pass < scint_key_bytes(image.sample); pass++) {
    const Pass args = {*measurement, pass};
    SCINT_WITH_SAMPLE(image.sample, sample,
                      launch(queue, count_keys<sample>, {blocks, THREADS}, args));
    launch(queue, narrow_keys, {1, THREADS}, args);
  }
}

} // namespace scint
