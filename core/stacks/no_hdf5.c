#include "core/stacks/readers.h"

ScintStack *scint_hdf5_open(const char *, const char *, GError **error) {
  (void)SCINT_FAIL(
      error, FILE,
      "It is not TIFF, and this build has no HDF5. Install libhdf5-dev, and build again.");
  return NULL;
}
