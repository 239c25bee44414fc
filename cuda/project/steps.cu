#include "core/step_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {
namespace {

constexpr int THREADS = 256, EACH = 4; /* points of a thread, whose loads overlap */

__device__ __forceinline__ int own_column(int i) {
  return (blockIdx.x * EACH + i) * THREADS + threadIdx.x;
}

Grid grid_over(int width, int height) {
  return {dim3(scint_div_up(width, THREADS * EACH), height), THREADS};
}

__global__ void step_points(const __grid_constant__ ScintStep step) {
  SCINT_UNROLL
  for (int i = 0; i < EACH; i++)
    if (own_column(i) < step.width)
      scint_step_point(&step, own_column(i), blockIdx.y);
}

/* A store or a branch between the points would make their loads wait for each other. So those past
 * the row's end repeat the thread's first. */
template <class Value>
__device__ __forceinline__ void set_own_points(const ScintImage &to, Value value) {
  if (own_column(0) >= to.width)
    return;
  float values[EACH];
  SCINT_UNROLL
  for (int i = 0; i < EACH; i++)
    values[i] = value(own_column(own_column(i) < to.width ? i : 0), int(blockIdx.y));
  SCINT_UNROLL
  for (int i = 0; i < EACH; i++)
    if (own_column(i) < to.width)
      *scint_float_at(&to, own_column(i), blockIdx.y) = values[i];
}

template <ScintStepKind KIND>
__global__ void step_values(const __grid_constant__ ScintStep step) {
  set_own_points(step.to, [&](int x, int y) { return scint_step_value(&step, KIND, x, y); });
}

template <int COUNT>
__global__ void deposit_points(const __grid_constant__ ScintDeposit deposit) {
  set_own_points(deposit.to, [&](int x, int y) {
    float sum = *scint_float_at(&deposit.to, x, y);
    SCINT_UNROLL
    for (int i = 0; i < COUNT; i++)
      sum += scint_impact_sample(&deposit.from[i], scint_impact(&deposit, i, x, y));
    return sum;
  });
}

} // namespace

void take_step(ScintQueue *queue, const ScintStep *step) {
  const auto kernel = step->kind == SCINT_WEIGH_RAYS    ? step_values<SCINT_WEIGH_RAYS>
                      : step->kind == SCINT_FILTER_RAYS ? step_values<SCINT_FILTER_RAYS>
                      : step->kind == SCINT_SUM_LAYERS  ? step_values<SCINT_SUM_LAYERS>
                                                        : step_points;
  launch(queue, kernel, grid_over(step->width, step->height), *step);
}

void deposit(ScintQueue *queue, const ScintDeposit *deposit) {
  launch(queue, deposit->count == 1 ? deposit_points<1> : deposit_points<2>,
         grid_over(deposit->to.width, deposit->to.height), *deposit);
}

} // namespace scint
