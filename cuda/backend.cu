/* Memory, streams and events, all in the device's primary context. */
#include <nvtx3/nvToolsExt.h>

#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {
namespace {

cudaEvent_t event_of(void *event) {
  return static_cast<cudaEvent_t>(event);
}

bool probe(int device_id, GError **error) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess)
    return SCINT_FAIL(error, DEVICE, "No GPU can be used (%s). Check the NVIDIA driver",
                      cudaGetErrorString(status));
  if (device_id < 0 || device_id >= count)
    return SCINT_FAIL(error, DEVICE, "There is no GPU %d. Set device-id below %d", device_id,
                      count);
  const DeviceScope scope(device_id);
  status = scope.status == cudaSuccess ? check_kernels() : scope.status;
  if (status != cudaSuccess)
    return SCINT_FAIL(error, DEVICE,
                      "GPU %d cannot run this build (%s). Check that it has free memory, and that "
                      "CMAKE_CUDA_ARCHITECTURES names it",
                      device_id, cudaGetErrorString(status));
  return true;
}

void release(ScintDevice device, ScintPlace place, void *memory) {
  const DeviceScope scope(device.id);
  log_failure(place == SCINT_ON_HOST ? cudaFreeHost(memory) : cudaFree(memory), "freeing memory");
}

void *allocate_memory(ScintQueue *queue, ScintPlace place, size_t bytes) {
  void *memory = nullptr;
  char doing[64];
  g_snprintf(doing, sizeof doing, "%s %zu MiB", place == SCINT_ON_HOST ? "pinning" : "allocating",
             (bytes >> 20) + 1);
  const bool allocated = attempt(queue, doing, [&] {
    return place == SCINT_ON_HOST ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes);
  });
  if (!allocated)
    return nullptr;
  if (place == SCINT_ON_HOST)
    return memset(memory, 0, bytes);
  /* Wide loads take in row padding, which must not count as uninitialised. It is not zeroed, so
   * that using it as data shows. */
  attempt(queue, doing, [&] { return cudaMemsetAsync(memory, 0xa5, bytes, stream_of(queue)); });
  return memory;
}

void copy(ScintQueue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch,
          size_t row_bytes, size_t rows) {
  const bool contiguous = rows == 1 || (to_pitch == row_bytes && from_pitch == row_bytes);
  attempt(queue, "copying", [&] {
    return contiguous
               ? cudaMemcpyAsync(to, from, row_bytes * rows, cudaMemcpyDefault, stream_of(queue))
               : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows,
                                   cudaMemcpyDefault, stream_of(queue));
  });
}

void *stream_new(ScintQueue *queue) {
  cudaStream_t stream = nullptr;
  const bool made = attempt(queue, "creating a stream", [&] {
    return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  });
  return made ? stream : nullptr;
}

void stream_free(ScintQueue *queue) {
  const DeviceScope scope(queue->device.id);
  log_failure(cudaStreamDestroy(stream_of(queue)), "freeing a stream");
}

void stream_finish(ScintQueue *queue) {
  const DeviceScope scope(queue->device.id);
  check(queue, cudaStreamSynchronize(stream_of(queue)), "working on a frame");
}

void stream_wait(ScintQueue *queue, void *event) {
  attempt(queue, "ordering work",
          [&] { return cudaStreamWaitEvent(stream_of(queue), event_of(event), 0); });
}

void *event_new(ScintQueue *queue) {
  cudaEvent_t event = nullptr;
  const bool made = attempt(queue, "creating an event", [&] {
    return cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  });
  return made ? event : nullptr;
}

void event_free(ScintDevice device, void *event) {
  const DeviceScope scope(device.id);
  log_failure(cudaEventDestroy(event_of(event)), "freeing an event");
}

void event_record(ScintQueue *queue, void *event) {
  attempt(queue, "recording an event",
          [&] { return cudaEventRecord(event_of(event), stream_of(queue)); });
}

/* A failure reads as "not yet", and is reported by the wait that must then follow. */
bool event_is_done(ScintDevice device, void *event) {
  const DeviceScope scope(device.id);
  return cudaEventQuery(event_of(event)) == cudaSuccess;
}

bool event_finish(ScintDevice device, void *event, GError **error) {
  const DeviceScope scope(device.id);
  const cudaError_t status = cudaEventSynchronize(event_of(event));
  return status == cudaSuccess ||
         SCINT_FAIL(error, DEVICE,
                    "CUDA failed while working on a frame: %s. Restart the program, or set "
                    "backend=cpu.",
                    cudaGetErrorString(status));
}

char *describe(int device_id) {
  cudaDeviceProp device;
  int driver = 0;
  cudaError_t status = cudaGetDeviceProperties(&device, device_id);
  if (status == cudaSuccess)
    status = cudaDriverGetVersion(&driver);
  if (status != cudaSuccess)
    return g_strdup(cudaGetErrorString(status));
  return g_strdup_printf("%s, sm_%d%d, %zu MiB, %s; CUDA %d.%d on a driver for %d.%d", device.name,
                         device.major, device.minor, device.totalGlobalMem >> 20,
                         device.integrated ? "integrated" : "discrete", CUDART_VERSION / 1000,
                         CUDART_VERSION % 1000 / 10, driver / 1000, driver % 1000 / 10);
}

void *context(ScintQueue *queue) {
  CUcontext primary = nullptr;
  attempt(queue, "finding its context", [&] { return current_context(&primary); });
  return primary;
}

bool shares_memory(ScintQueue *queue) {
  const char *forced = g_getenv("SCINT_SHARED_MEMORY");
  return forced && *forced ? !g_str_equal(forced, "0")
                           : device_attribute(queue, cudaDevAttrIntegrated);
}

bool reaches(ScintQueue *queue, const void *memory) {
  CUcontext owner = nullptr;
  attempt(queue, "examining a frame's memory",
          [&] { return device_memory_context(memory, &owner); });
  return owner && owner == context(queue);
}

void copy_from_array(ScintQueue *queue, void *to, size_t to_pitch, void *array, size_t row_bytes,
                     size_t rows) {
  attempt(queue, "copying a block-linear frame", [&] {
    return cudaMemcpy2DFromArrayAsync(to, to_pitch, static_cast<cudaArray_t>(array), 0, 0,
                                      row_bytes, rows, cudaMemcpyDefault, stream_of(queue));
  });
}

const ScintBackend backend = {
    .name = "cuda",
    .alloc = allocate_memory,
    .free = release,
    .zero = zero,
    .copy = copy,
    .probe = probe,
    .stream_new = stream_new,
    .stream_free = stream_free,
    .stream_finish = stream_finish,
    .stream_wait = stream_wait,
    .event_new = event_new,
    .event_free = event_free,
    .event_record = event_record,
    .event_is_done = event_is_done,
    .event_finish = event_finish,
    .begin_range = [](const char *name) { nvtxRangePushA(name); },
    .end_range = [] { nvtxRangePop(); },
    .describe = describe,
    .context = context,
    .shares_memory = shares_memory,
    .reaches = reaches,
    .copy_from_array = copy_from_array,
    .transfer = transfer,
    .rescale = rescale,
    .measure_range = measure_range,
    .take_census = take_census,
    .draw = draw,
    .prepare_sweep = prepare_sweep,
    .sweep = sweep,
    .fuses = fuses,
    .morph_fused = morph_fused,
    .pointwise = pointwise,
    .stencil = stencil,
    .flat_field = flat_field,
    .prepare_reconstruction = prepare_reconstruction,
    .reconstruct = reconstruct,
    .prepare_keypoints = prepare_keypoints,
    .find_keypoints = find_keypoints,
    .prepare_peaks = prepare_peaks,
    .find_peaks = find_peaks,
    .prepare_blobs = prepare_blobs,
    .find_blobs = find_blobs,
    .prepare_projection = prepare_projection,
    .project = project,
    .prepare_fft = prepare_fft,
    .fft = fft,
    .fourier_step = fourier_step,
    .store_slices = store_slices,
    .cast = cast,
    .blend_slices = blend_slices,
    .take_step = take_step,
    .back_project = back_project,
    .deposit = deposit,
};

} // namespace
} // namespace scint

const ScintBackend *scint_cuda_backend(void) {
  return &scint::backend;
}
