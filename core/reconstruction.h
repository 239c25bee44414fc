/* Grey reconstruction: the marker spreads as far as the limit lets it. */
#pragma once

#include "core/image.h"

typedef struct ScintReconstruction {
  ScintImage marker; /* changed in place; nowhere beyond the limit, and NaN where that is */
  ScintImage limit;  /* NaN counts as outside the image */
  bool erode;        /* low values spread, and the limit is a floor */
  int connectivity;
  bool likely_binary; /* a hint: large regions are at the value that spreads */
} ScintReconstruction;

/* A sample as reconstruction by dilation sees it. */
SCINT_INLINE float scint_spreading_value(float sample, bool erode) {
  return sample != sample ? -INFINITY : erode ? -sample : sample;
}
