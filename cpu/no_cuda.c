/* Stands in for the CUDA back end in a build without nvcc. */
#include "core/backend.h"

const ScintBackend *scint_cuda_backend(void) {
  return NULL;
}
