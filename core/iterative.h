/* SIRT, and DART's loop around it. */
#pragma once

#include "core/sheets.h"
#include "core/tomography.h"

typedef struct {
  int iterations;
  ScintProjection projection;
  ScintImage start, mask; /* on the host; the first may have no data */
  ScintStep dart;
  ScintPlan *roi; /* only for DART */
} ScintIterationPlan;

typedef struct ScintIterator ScintIterator;

/* The plan starts zeroed, and is cleared whatever this returns. Sets the back projection's bounds.
 */
bool scint_iterations_plan(ScintIterationPlan *plan, const ScintReconstructSettings *settings,
                           const ScintScan *scan, const ScintFormat *slice,
                           ScintBackProjection *back, GError **error);
void scint_iterations_clear(ScintIterationPlan *plan);

/* `back` is on the device, and has all but its slice. */
ScintIterator *scint_iterations_prepare(const ScintIterationPlan *plan, ScintWorkspace *workspace,
                                        const ScintBackProjection *back);
void scint_iterations_run(ScintIterator *iterator, ScintQueue *queue, const ScintImage *sinogram,
                          const ScintImage *slice);
