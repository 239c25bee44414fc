/* The driver is not linked, so that one build also loads on machines that have none. */
#include "cuda/driver.cuh"

#include <dlfcn.h>

namespace scint {
namespace {

void *find_in_driver(const char *name) {
  static void *const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library ? dlsym(library, name) : nullptr;
}

} // namespace

/* The driver and the runtime number their errors alike. */
#define RETURN_DRIVER_CALL(function, ...)                                                          \
  static const auto found = reinterpret_cast<decltype(&(function))>(find_in_driver(#function));    \
  return found ? cudaError_t(found(__VA_ARGS__)) : cudaErrorInsufficientDriver

cudaError_t current_context(CUcontext *context) {
  RETURN_DRIVER_CALL(cuCtxGetCurrent, context);
}

cudaError_t set_context(CUcontext context) {
  RETURN_DRIVER_CALL(cuCtxSetCurrent, context);
}

cudaError_t device_memory_context(const void *memory, CUcontext *context) {
  unsigned type = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
  void *answers[] = {context, &type};
  const cudaError_t status = [&] {
    RETURN_DRIVER_CALL(cuPointerGetAttributes, 2, asked, answers, CUdeviceptr(memory));
  }();
  if (type != CU_MEMORYTYPE_DEVICE)
    *context = nullptr;
  return status;
}

} // namespace scint
