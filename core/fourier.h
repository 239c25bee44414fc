/* A parallel-beam sinogram by the Fourier slice theorem. */
#pragma once

#include "core/fourier_math.h"
#include "core/geometry.h"
#include "core/workspace.h"

/* Its tables are in host memory, and it has no other. */
bool scint_fourier_plan(ScintFourier *plan, const ScintScan *scan, double gain, GError **error);
void scint_fourier_clear(ScintFourier *plan);

void *scint_fourier_prepare(const ScintFourier *plan, ScintWorkspace *workspace);
void scint_fourier_project(void *state, ScintQueue *queue, const ScintImage *frame,
                           const ScintImage *sinogram);
