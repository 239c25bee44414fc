#include "core/step_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {
namespace {

constexpr int THREADS = 256, EACH = 4; /* points of a thread, whose loads overlap */

template <class Visit>
__device__ __forceinline__ void for_own_points(int width, Visit visit) {
  SCINT_UNROLL
  for (int i = 0; i < EACH; i++) {
    const int x = (blockIdx.x * EACH + i) * THREADS + threadIdx.x;
    if (x < width)
      visit(i, x, int(blockIdx.y));
  }
}

Grid grid_over(int width, int height) {
  return {dim3(scint_div_up(width, THREADS * EACH), height), THREADS};
}

__global__ void step_points(const __grid_constant__ ScintStep step) {
  for_own_points(step.width, [&](int, int x, int y) { scint_step_point(&step, x, y); });
}

/* Stores come last, or the loads would have to wait for them. */
template <class Value>
__device__ __forceinline__ void set_own_points(const ScintImage &to, int width, Value value) {
  float values[EACH];
  for_own_points(width, [&](int i, int x, int y) { values[i] = value(x, y); });
  for_own_points(width, [&](int i, int x, int y) { *scint_float_at(&to, x, y) = values[i]; });
}

template <ScintStepKind KIND>
__global__ void step_values(const __grid_constant__ ScintStep step) {
  set_own_points(step.to, step.width,
                 [&](int x, int y) { return scint_step_value(&step, KIND, x, y); });
}

__global__ void deposit_points(const __grid_constant__ ScintDeposit deposit) {
  set_own_points(deposit.to, deposit.to.width, [&](int x, int y) {
    return *scint_float_at(&deposit.to, x, y) + scint_deposit_at(&deposit, x, y);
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
  launch(queue, deposit_points, grid_over(deposit->to.width, deposit->to.height), *deposit);
}

} // namespace scint
