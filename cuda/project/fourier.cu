#include "core/fourier_math.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {
namespace {

constexpr int COLUMNS = 32, ROWS = 8;

template <ScintFourierStep STEP>
__global__ void step_points(const __grid_constant__ ScintFourier fourier) {
  const int column = blockIdx.x * COLUMNS + threadIdx.x, row = blockIdx.y * ROWS + threadIdx.y;
  if (column < scint_fourier_columns(&fourier, STEP) && row < scint_fourier_rows(&fourier, STEP))
    scint_fourier_point(&fourier, STEP, column, row);
}

} // namespace

void fourier_step(ScintQueue *queue, const ScintFourier *fourier) {
  const dim3 blocks(scint_div_up(scint_fourier_columns(fourier, fourier->step), COLUMNS),
                    scint_div_up(scint_fourier_rows(fourier, fourier->step), ROWS));
  launch(queue,
         fourier->step == SCINT_FOURIER_PAD ? step_points<SCINT_FOURIER_PAD>
                                            : step_points<SCINT_FOURIER_GATHER>,
         {blocks, dim3(COLUMNS, ROWS)}, *fourier);
}

} // namespace scint
