/* A warp's pixels are a small patch, so in any view they read a few neighbouring segments. */
#include "core/back_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {
namespace {

constexpr int ACROSS = 8, DOWN = 16; /* threads of a block */
constexpr int COLUMNS = 2, ROWS = 4; /* pixels of a thread */

__global__ void step_points(const __grid_constant__ ScintStep step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < step.width)
    scint_step_point(&step, x, blockIdx.y);
}

template <int POWER>
__global__ void __launch_bounds__(ACROSS *DOWN)
    sum_views(const __grid_constant__ ScintBackProjection back) {
  const int left = blockIdx.x * ACROSS * COLUMNS + threadIdx.x,
            top = blockIdx.y * DOWN * ROWS + threadIdx.y;
  const float x = scint_from_middle(left, back.to.width),
              y = scint_from_middle(top, back.to.height), bins = float(back.bins);
  float sums[COLUMNS * ROWS] = {};
  for (int v = 0; v < back.n_views; v++) {
    const ScintBackView view = back.views[v];
    const ScintSegment *row = scint_segment_row(&back, v);
    SCINT_UNROLL
    for (int i = 0; i < COLUMNS * ROWS; i++) {
      const int dx = i % COLUMNS * ACROSS, dy = i / COLUMNS * DOWN;
      sums[i] = scint_back_sample(&view, row, bins, POWER, x + float(dx), y + float(dy), sums[i]);
    }
  }
  SCINT_UNROLL
  for (int i = 0; i < COLUMNS * ROWS; i++)
    if (left + i % COLUMNS * ACROSS < back.to.width && top + i / COLUMNS * DOWN < back.to.height)
      scint_back_finish(&back, left + i % COLUMNS * ACROSS, top + i / COLUMNS * DOWN, sums[i]);
}

} // namespace

void take_step(ScintQueue *queue, const ScintStep *step) {
  launch(queue, step_points, {dim3(scint_div_up(step->width, 256), step->height), 256}, *step);
}

void back_project(ScintQueue *queue, const ScintBackProjection *back) {
  void (*const kernels[])(ScintBackProjection) = {sum_views<0>, sum_views<1>, sum_views<2>};
  launch(queue, kernels[back->power],
         {dim3(scint_div_up(back->to.width, ACROSS * COLUMNS),
               scint_div_up(back->to.height, DOWN * ROWS)),
          dim3(ACROSS, DOWN)},
         *back);
}

} // namespace scint
