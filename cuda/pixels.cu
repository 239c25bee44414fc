/* Kernels over single pixels: changes of depth, and drawing. */
#include "core/draw_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {
namespace {

constexpr int THREADS = 128;
constexpr int ROWS = 4; /* for each thread */

template <class From, class To>
constexpr int RUN_OF = 16 / (sizeof(From) > sizeof(To) ? sizeof(From) : sizeof(To));

template <class From, class To>
__global__ void rescale_pixels(const __grid_constant__ ScintRescale rescale) {
  constexpr int N = RUN_OF<From, To>;
  const int x = (blockIdx.x * THREADS + threadIdx.x) * N, top = blockIdx.y * ROWS;
  const int last = rescale.to.height - 1;
  if (x >= rescale.to.width)
    return;
  Run<From, N> in[ROWS];
  SCINT_UNROLL
  for (int r = 0; r < ROWS; r++)
    in[r] = load_run<From, N>(rescale.from, x, scint_min(top + r, last));
  const ScintWindowing windowing = scint_windowing(&rescale);
  SCINT_UNROLL
  for (int r = 0; r < ROWS; r++) {
    Run<To, N> out;
    SCINT_UNROLL
    for (int i = 0; i < N; i++)
      if constexpr (std::is_integral_v<To> && sizeof(To) < sizeof(From))
        out.at[i] = To(scint_window_sample(&windowing, float(in[r].at[i])));
      else
        out.at[i] = To(in[r].at[i]);
    if (top + r <= last)
      store_run(rescale.to, x, top + r, out);
  }
}

template <class From, class To>
void launch_rescale(ScintQueue *queue, const ScintRescale &rescale) {
  const dim3 blocks(scint_div_up(rescale.to.width, THREADS * RUN_OF<From, To>),
                    scint_div_up(rescale.to.height, ROWS));
  if constexpr (!std::is_same_v<From, To>)
    launch(queue, rescale_pixels<From, To>, {blocks, THREADS}, rescale);
}

__global__ void draw_strokes(const __grid_constant__ ScintDrawing drawing) {
  for (uint32_t i = blockIdx.x, count = scint_stroke_count(&drawing); i < count; i += gridDim.x) {
    const ScintStroke stroke = scint_stroke(&drawing, i);
    for (int pixel = threadIdx.x; pixel < scint_max(stroke.width, 0) * stroke.height;
         pixel += THREADS)
      scint_draw_pixel(&drawing, &stroke, stroke.left + pixel % stroke.width,
                       stroke.top + pixel / stroke.width);
  }
}

} // namespace

cudaError_t check_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, kernel_handle(draw_strokes));
}

void rescale(ScintQueue *queue, const ScintRescale *rescale) {
  SCINT_WITH_SAMPLE(rescale->from.sample, from,
                    SCINT_WITH_SAMPLE(rescale->to.sample, to,
                                      launch_rescale<TypeOf<from>, TypeOf<to>>(queue, *rescale)));
}

void draw(ScintQueue *queue, const ScintDrawing *drawing) {
  launch(queue, draw_strokes, {16 * multiprocessors(queue), THREADS}, *drawing);
}

} // namespace scint
