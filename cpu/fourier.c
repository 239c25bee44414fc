#include "core/fourier_math.h"
#include "cpu/loops.h"

SCINT_VECTORISED static void step_row(const ScintFourier *fourier, int row) {
  for (int column = 0; column < scint_fourier_columns(fourier, fourier->step); column++)
    scint_fourier_point(fourier, fourier->step, column, row);
}

void scint_cpu_fourier_step(ScintQueue *, const ScintFourier *fourier) {
#pragma omp parallel for
  for (int row = 0; row < scint_fourier_rows(fourier, fourier->step); row++)
    step_row(fourier, row);
}
