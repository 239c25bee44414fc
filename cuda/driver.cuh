/* What only the driver can say about contexts. The emulator in tests/ has a twin of each. */
#pragma once

#include <cuda_runtime.h>

#ifdef __CUDACC__
#include <cuda.h>
#endif

namespace scint {

cudaError_t current_context(CUcontext *context);
cudaError_t set_context(CUcontext context);

/* Null for anything but device memory that belongs to one context. */
cudaError_t device_memory_context(const void *memory, CUcontext *context);

} // namespace scint
