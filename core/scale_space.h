/* What a back end needs to find keypoints: the pyramid's memory, and how to fill it. */
#pragma once

#include "core/sift_math.h"

/* The widest blur, that of the last level with one layer, then has a radius of 222. */
#define SCINT_MAX_SIGMA 8
#define SCINT_MAX_BLUR_RADIUS 224

/* The scaled input waits in this level of the first octave until level 0 has been made from it. */
#define SCINT_INPUT_LEVEL 1

SCINT_INLINE int scint_source_level(int level) {
  return level ? level - 1 : SCINT_INPUT_LEVEL;
}

typedef struct {
  int radius;
  float *taps; /* 2 * radius + 1, in host memory */
} ScintGaussian;

typedef struct ScintScaleSpace {
  ScintPyramid pyramid;
  /* Entry 0 makes the first level from the input; entry l makes level l from level l - 1. */
  ScintGaussian blurs[SCINT_MAX_LAYERS + 3];
  uint32_t max_points;
  bool orientations, descriptors;
} ScintScaleSpace;

SCINT_INLINE uint32_t scint_keypoint_size(const ScintScaleSpace *space) {
  return space->descriptors ? sizeof(ScintDescribedKeypoint) : sizeof(ScintKeypoint);
}

SCINT_INLINE ScintResultsHeader scint_keypoints_header(const ScintScaleSpace *space, uint32_t count,
                                                       uint32_t found) {
  ScintResultsHeader header = *space->pyramid.range;
  header.count = count;
  header.found = found;
  header.record_size = scint_keypoint_size(space);
  return header;
}
