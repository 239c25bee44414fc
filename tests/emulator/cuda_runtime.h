/* The part of CUDA that Scint uses, on the host. The real .cu sources compile against this.
 *
 * A thread is a fibre, so barriers and shuffles work as on a GPU. Queued work runs only when
 * somebody waits for it, so a forgotten wait reads stale bytes. Blocks run one at a time, so races
 * between blocks go unseen. */
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <utility>

#define __global__
#define __host__
#define __device__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static

using std::max;
using std::min;

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept : x(x), y(y), z(z) {}
};

struct alignas(8) uint2 {
  unsigned x, y;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

/* Given the address of a kernel's argument, makes the function that each thread runs. */
using Kernel = std::function<std::function<void()>(const void *)>;

void run_grid(const std::function<void()> &thread, dim3 blocks, dim3 threads, size_t shared_bytes);
void *dynamic_shared();
int lane();

/* The value that lane `source` passed, or the caller's own if there is no such lane. */
uint32_t exchange(uint32_t value, int source);

template <class T>
T shuffle(T value, int source) {
  static_assert(sizeof(T) % 4 == 0);
  uint32_t words[sizeof(T) / 4];
  memcpy(words, &value, sizeof words);
  for (uint32_t &word : words)
    word = exchange(word, source);
  memcpy(&value, words, sizeof words);
  return value;
}

inline unsigned pick_lanes(bool max, unsigned a, unsigned b) {
  const auto pick = [&](unsigned mask) {
    return max ? std::max(a & mask, b & mask) : std::min(a & mask, b & mask);
  };
  return pick(0xffffu) | pick(0xffff0000u);
}

} // namespace emulator

void __syncthreads();
void __syncwarp();

template <class T>
T __shfl_up_sync(unsigned, T value, int delta) {
  return emulator::shuffle(value, emulator::lane() - delta);
}
template <class T>
T __shfl_down_sync(unsigned, T value, int delta) {
  return emulator::shuffle(value, emulator::lane() + delta);
}
template <class T>
T __shfl_xor_sync(unsigned, T value, int mask) {
  return emulator::shuffle(value, emulator::lane() ^ mask);
}

template <class T>
T __shfl_sync(unsigned, T value, int source) {
  return emulator::shuffle(value, source);
}
inline unsigned __ballot_sync(unsigned lanes, bool vote) {
  unsigned votes = unsigned(vote) << emulator::lane();
  for (int distance = 1; distance < 32; distance *= 2)
    votes |= __shfl_xor_sync(lanes, votes, distance);
  return votes;
}
inline bool __any_sync(unsigned lanes, bool vote) {
  return __ballot_sync(lanes, vote);
}

inline void __threadfence() {}
inline void __nanosleep(unsigned) {}
template <class T>
T __ldcg(const T *at) {
  return *at;
}

template <class T, class V>
T atomicExch(T *at, V value) {
  return std::exchange(*at, T(value));
}
template <class T, class V>
T atomicAdd(T *at, V value) {
  return atomicExch(at, *at + value);
}
template <class T, class V>
T atomicOr(T *at, V value) {
  return atomicExch(at, *at | value);
}
template <class T>
T atomicMin(T *at, T value) {
  return atomicExch(at, min(*at, value));
}
template <class T>
T atomicMax(T *at, T value) {
  return atomicExch(at, max(*at, value));
}
template <class T>
T atomicCAS(T *at, T expected, T value) {
  return atomicExch(at, *at == expected ? value : *at);
}

inline int __popc(unsigned bits) {
  return __builtin_popcount(bits);
}
inline int __clz(unsigned bits) {
  return bits ? __builtin_clz(bits) : 32;
}
inline int __ffs(unsigned bits) {
  return __builtin_ffs(int(bits));
}
inline unsigned __vminu2(unsigned a, unsigned b) {
  return emulator::pick_lanes(false, a, b);
}
inline unsigned __vmaxu2(unsigned a, unsigned b) {
  return emulator::pick_lanes(true, a, b);
}

inline float __uint_as_float(unsigned bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

inline unsigned __byte_perm(unsigned a, unsigned b, unsigned selector) {
  const uint64_t bytes = uint64_t(b) << 32 | a;
  const auto byte = [&](int i) {
    return unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
  };
  return byte(0) | byte(1) | byte(2) | byte(3);
}

/* The twins of cuda/intrinsics.cuh. */
namespace scint {

template <class Args>
emulator::Kernel kernel_handle(void (*kernel)(Args)) {
  return [kernel](const void *argument) {
    return [kernel, args = *static_cast<const Args *>(argument)] { kernel(args); };
  };
}

template <class T>
T *dynamic_shared() {
  return static_cast<T *>(emulator::dynamic_shared());
}

template <unsigned MASK>
unsigned mask_and_set(unsigned a, unsigned b) {
  return (a & MASK) | b;
}

template <bool MAX>
unsigned pick_small_pair(unsigned a, unsigned b) {
  return emulator::pick_lanes(MAX, a, b);
}

} // namespace scint

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorNoDevice,
  cudaErrorNotReady,
  cudaErrorUnknown
};
enum {
  cudaMemcpyDefault,
  cudaStreamNonBlocking,
  cudaEventDisableTiming,
  cudaKernelNodeAttributePriority,
  cudaGraphInstantiateFlagUseNodePriority,
  cudaFuncAttributeMaxDynamicSharedMemorySize
};
enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrIntegrated,
  cudaDevAttrComputeCapabilityMajor
};
#define CUDART_VERSION 0

using cudaStream_t = struct EmulatedStream *;
using cudaEvent_t = struct EmulatedEvent *;
using cudaGraph_t = struct EmulatedGraph *;
using cudaGraphExec_t = struct EmulatedGraph *;
using cudaGraphNode_t = struct EmulatedNode *;
using cudaArray_t = struct EmulatedArray *;
using CUcontext = struct EmulatedContext *;
struct cudaFuncAttributes {};
struct cudaKernelNodeAttrValue {
  int priority;
};
struct cudaDeviceProp {
  const char *name = "Emulator";
  int major = 0, minor = 0, integrated = 0;
  size_t totalGlobalMem = size_t(4) << 30;
};
struct cudaChannelFormatDesc {
  int x, y, z, w, f;
};
enum { cudaChannelFormatKindUnsigned };
struct cudaKernelNodeParams {
  emulator::Kernel func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams;
};

const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int id);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaSetDevice(int id);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int id);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const emulator::Kernel &kernel);
cudaError_t cudaFuncSetAttribute(const emulator::Kernel &kernel, int attribute, int value);

cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind,
                            cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t row_bytes, size_t rows, int kind, cudaStream_t stream);
cudaError_t cudaMallocManaged(void **memory, size_t bytes);
cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t from_pitch, size_t row_bytes, size_t rows, int kind,
                                     cudaStream_t stream);
cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t to_pitch, cudaArray_t from, size_t x,
                                       size_t y, size_t row_bytes, size_t rows, int kind,
                                       cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

cudaError_t cudaLaunchKernel(const emulator::Kernel &kernel, dim3 blocks, dim3 threads,
                             void **arguments, size_t shared_bytes, cudaStream_t stream);
cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *params);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, int attribute,
                                            const cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

namespace emulator {
cudaError_t in_stream(cudaStream_t stream, const std::function<void()> &work);
}
