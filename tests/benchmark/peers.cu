#include <algorithm>
#include <cstdint>
#include <map>
#include <npp.h>
#include <vector>

#include "tests/benchmark/feed.h"
#include "tests/benchmark/peers.h"

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    g_error("CUDA: %s", cudaGetErrorString(status));
}

void check(NppStatus status) {
  if (status < 0)
    g_error("NPP: status %d", status);
}

struct DeviceBytes {
  uint8_t *data = nullptr;
  explicit DeviceBytes(size_t size) { check(cudaMalloc(&data, size)); }
  ~DeviceBytes() { check(cudaFree(data)); }
};

size_t bytes_of(const PeerFrame &frame) {
  return size_t(frame.width) * frame.height * frame.sample_size;
}

/* The median of five runs, with inputs and outputs rotating as they do for the elements. */
template <class Work>
double time_work(const PeerFrame &frame, Work work) {
  const size_t bytes = bytes_of(frame), count = rotation_length(bytes);
  const DeviceBytes in(bytes * count), out(bytes * 6);
  for (size_t i = 0; i < count; i++)
    check(cudaMemcpy(in.data + i * bytes, i ? in.data : frame.pixels, bytes, cudaMemcpyDefault));
  size_t turn = 0;
  const auto run = [&](int frames) {
    check(cudaDeviceSynchronize());
    const gint64 start = g_get_monotonic_time();
    for (int i = 0; i < frames; i++, turn++)
      work(in.data + turn % count * bytes, out.data + turn % 6 * bytes);
    check(cudaDeviceSynchronize());
    return double(g_get_monotonic_time() - start) / frames;
  };
  run(1);
  const int frames = std::max(int(3000 / run(1)), 1);
  std::vector<double> times(5);
  std::generate(times.begin(), times.end(), [&] { return run(frames); });
  std::sort(times.begin(), times.end());
  return times[2];
}

NppStreamContext default_stream() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context = {};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

template <class T, class Erode3, class Minimum, class Erode>
double time_erode(const PeerFrame &frame, const guint8 *mask, int size, Erode3 erode3,
                  Minimum minimum, Erode erode) {
  const NppStreamContext context = default_stream();
  const NppiSize area = {frame.width, frame.height};
  const int step = frame.width * sizeof(T), half = size / 2;
  const NppiBorderType border = NPP_BORDER_REPLICATE;
  const DeviceBytes between(bytes_of(frame)), device_mask(size * size);
  if (mask)
    check(cudaMemcpy(device_mask.data, mask, size * size, cudaMemcpyHostToDevice));
  return time_work(frame, [&](uint8_t *from, uint8_t *to) {
    T *in = reinterpret_cast<T *>(from), *out = reinterpret_cast<T *>(to);
    T *middle = reinterpret_cast<T *>(between.data);
    if (mask) {
      check(erode(in, step, area, {0, 0}, out, step, area, device_mask.data, {size, size},
                  {half, half}, border, context));
    } else if (size == 3) {
      check(erode3(in, step, area, {0, 0}, out, step, area, border, context));
    } else {
      check(minimum(in, step, area, {0, 0}, middle, step, area, {size, 1}, {half, 0}, border,
                    context));
      check(minimum(middle, step, area, {0, 0}, out, step, area, {1, size}, {0, half}, border,
                    context));
    }
  });
}

} // namespace

double time_copy(const PeerFrame *frame) {
  static std::map<size_t, double> known;
  double &time = known[bytes_of(*frame)];
  if (time == 0)
    time = time_work(*frame, [&](uint8_t *from, uint8_t *to) {
      check(cudaMemcpyAsync(to, from, bytes_of(*frame), cudaMemcpyDeviceToDevice));
    });
  return time;
}

#define TIME_ERODE(type)                                                                           \
  time_erode<Npp##type>(*frame, mask, size, nppiErode3x3Border_##type##_C1R_Ctx,                   \
                        nppiFilterMinBorder_##type##_C1R_Ctx, nppiErodeBorder_##type##_C1R_Ctx)

double time_npp_erode(const PeerFrame *frame, const guint8 *mask, int size) {
  return frame->sample_size == 1   ? TIME_ERODE(8u)
         : frame->sample_size == 2 ? TIME_ERODE(16u)
         : frame->sample_size == 4 ? TIME_ERODE(32f)
                                   : 0;
}
