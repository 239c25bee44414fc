/* Fills the Gaussian pyramid on the CPU. */
#pragma once

#include "core/scale_space.h"
#include "cpu/loops.h"

/* The scratch memory that a thread needs. */
size_t scint_cpu_pyramid_scratch(const ScintScaleSpace *space);

void scint_cpu_build_pyramid(const ScintScaleSpace *space, const ScintImage *image,
                             const ScintThreadScratch *scratch);
