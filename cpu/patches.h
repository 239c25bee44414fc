/* A keypoint's orientations and descriptor. */
#pragma once

#include "core/patch_math.h"

/* Returns how many angles there are. */
int scint_cpu_orient(const ScintPyramid *pyramid, const ScintRanked *ranked,
                     float angles[SCINT_MAX_ORIENTATIONS]);

void scint_cpu_describe(const ScintPyramid *pyramid, const ScintRanked *ranked,
                        uint8_t descriptor[SCINT_DESCRIPTOR_SIZE]);
