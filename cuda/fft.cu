/* cuFFT is large, so it is loaded on first use, and nothing else depends on it. */
#include <cufft.h>
#include <dlfcn.h>

#include "core/fft.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

#define LIBRARY "libcufft.so." G_STRINGIFY(CUFFT_VER_MAJOR)
#define CUFFT(name, ...) reinterpret_cast<decltype(&name)>(dlsym(library(), #name))(__VA_ARGS__)

namespace scint {
namespace {

void *library() {
  static void *const handle = dlopen(LIBRARY, RTLD_LAZY);
  return handle;
}

template <class Call>
bool attempt_fft(ScintQueue *queue, Call call) {
  cufftResult status = CUFFT_SUCCESS;
  attempt(queue, "preparing a Fourier transform", [&] {
    status = call();
    return status == CUFFT_ALLOC_FAILED ? cudaErrorMemoryAllocation : cudaSuccess;
  });
  if (status != CUFFT_SUCCESS)
    SCINT_QUEUE_FAIL(queue, DEVICE,
                     "cuFFT failed with code %d. Restart the program, or set backend=cpu.",
                     int(status));
  return !queue->error;
}

struct Transform {
  ScintFftKind kind;
  int device_id;
  cufftHandle plan;
  bool exists;

  ~Transform() {
    const DeviceScope scope(device_id);
    if (exists && CUFFT(cufftDestroy, plan) != CUFFT_SUCCESS)
      log_failure(cudaErrorUnknown, "freeing a Fourier transform");
  }
};

} // namespace

void *prepare_fft(ScintWorkspace *workspace, const ScintFft *shape) {
  ScintQueue *queue = workspace->queue;
  if (!library())
    SCINT_QUEUE_FAIL(queue, DEVICE,
                     "This needs " LIBRARY
                     ", which did not load. Install cuFFT, or add its folder to LD_LIBRARY_PATH.");
  Transform *transform = adopt(workspace, new Transform{shape->kind, queue->device.id, 0, false});
  cufftHandle &plan = transform->plan;
  size_t bytes = 0;
  transform->exists = attempt_fft(queue, [&] { return CUFFT(cufftCreate, &plan); });
  attempt_fft(queue, [&] { return CUFFT(cufftSetAutoAllocation, plan, false); });
  attempt_fft(queue, [&] {
    return shape->kind == SCINT_FFT_FORWARD_2D
               ? CUFFT(cufftMakePlan2d, plan, shape->height, shape->width, CUFFT_R2C, &bytes)
               : CUFFT(cufftMakePlan1d, plan, shape->width,
                       shape->kind == SCINT_FFT_INVERSE_ROWS ? CUFFT_C2R : CUFFT_R2C, shape->height,
                       &bytes);
  });
  void *scratch = scint_workspace_alloc(workspace, MAX(bytes, size_t(1)));
  attempt_fft(queue, [&] { return CUFFT(cufftSetWorkArea, plan, scratch); });
  attempt_fft(queue, [&] { return CUFFT(cufftSetStream, plan, stream_of(queue)); });
  return transform;
}

void fft(ScintQueue *queue, void *state, void *from, void *to) {
  const Transform *transform = static_cast<const Transform *>(state);
  attempt_fft(queue, [&] {
    return transform->kind != SCINT_FFT_INVERSE_ROWS
               ? CUFFT(cufftExecR2C, transform->plan, static_cast<float *>(from),
                       static_cast<cufftComplex *>(to))
               : CUFFT(cufftExecC2R, transform->plan, static_cast<cufftComplex *>(from),
                       static_cast<float *>(to));
  });
}

} // namespace scint
