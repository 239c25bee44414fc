/* Checked CUDA calls and kernel launches. Every kernel takes one structure, by value. */
#pragma once

#include <utility>
#include <vector>

#include "core/list.h"
#include "core/workspace.h"
#include "cuda/driver.cuh"
#include "cuda/intrinsics.cuh"

namespace scint {

constexpr unsigned ALL_LANES = 0xffffffffu;

/* Records a failure in the queue. `doing` completes "CUDA failed while ...". */
bool check(ScintQueue *queue, cudaError_t status, const char *doing);

/* For clean-up, which fails only on a device whose failure has been reported already. */
void log_failure(cudaError_t status, const char *doing);

/* Makes a device's primary context current, and afterwards gives the thread back as the application
 * had it. */
class DeviceScope {
public:
  explicit DeviceScope(int id);
  ~DeviceScope();
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &operator=(const DeviceScope &) = delete;

  cudaError_t status;

private:
  CUcontext previous = nullptr;
  bool restores = false;
};

/* Makes a CUDA call on the queue's device, unless the queue has failed. */
template <class Call>
bool attempt(ScintQueue *queue, const char *doing, Call call) {
  if (queue->error)
    return false;
  const DeviceScope scope(queue->device.id);
  return check(queue, scope.status == cudaSuccess ? call() : scope.status, doing);
}

inline cudaStream_t stream_of(const ScintQueue *queue) {
  return static_cast<cudaStream_t>(queue->stream);
}

void zero(ScintQueue *queue, void *memory, size_t bytes);

int device_attribute(ScintQueue *queue, cudaDeviceAttr attribute);
int multiprocessors(ScintQueue *queue);

/* SCINT_PORTABLE_KERNELS denies it, so that the other GPUs' routes can be tested on any. */
bool has_hopper_instructions(ScintQueue *queue);

struct Grid {
  dim3 blocks, threads;
  size_t shared_bytes = 0;
};

template <class Args>
void launch(ScintQueue *queue, void (*kernel)(Args), const Grid &grid, Args args) {
  void *pointer = &args;
  attempt(queue, "launching a kernel", [&] {
    return cudaLaunchKernel(kernel_handle(kernel), grid.blocks, grid.threads, &pointer,
                            grid.shared_bytes, stream_of(queue));
  });
}

/* The limit belongs to the kernel, not to an element: always pass the most that it can need. */
template <class Args>
void allow_shared(ScintQueue *queue, void (*kernel)(Args), size_t bytes) {
  attempt(queue, "reserving shared memory", [&] {
    return cudaFuncSetAttribute(kernel_handle(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes));
  });
}

/* Kernels with fixed arguments that run one after another, for the host cost of one launch. */
class Chain {
public:
  explicit Chain(ScintQueue *queue) : queue(queue) {
    attempt(queue, "creating a graph", [&] { return cudaGraphCreate(&graph, 0); });
  }
  ~Chain();
  Chain(const Chain &) = delete;
  Chain &operator=(const Chain &) = delete;

  template <class Args>
  void add(void (*kernel)(Args), const Grid &grid, Args args) {
    void *pointer = &args;
    cudaKernelNodeParams node = {};
    node.func = kernel_handle(kernel);
    node.gridDim = grid.blocks;
    node.blockDim = grid.threads;
    node.sharedMemBytes = static_cast<unsigned>(grid.shared_bytes);
    node.kernelParams = &pointer;
    add_node(node);
  }

  /* Each adds kernels that need not wait for the other's. The first's get the GPU first. */
  template <class Urgent, class Other>
  void side_by_side(Urgent urgent, Other other) {
    const Nodes start = ends;
    is_urgent = true;
    urgent();
    is_urgent = false;
    const Nodes urgent_ends = std::exchange(ends, start);
    other();
    if (urgent_ends != start)
      ends.insert(ends.end(), urgent_ends.begin(), urgent_ends.end());
  }

  void seal();
  void launch();

private:
  using Nodes = std::vector<cudaGraphNode_t>;
  void add_node(const cudaKernelNodeParams &kernel);

  ScintQueue *queue;
  cudaGraph_t graph = nullptr;
  Nodes ends; /* what the next kernel waits for */
  bool is_urgent = false;
  cudaGraphExec_t executable = nullptr;
};

/* Returns `object`, which the workspace will delete. */
template <class T>
T *adopt(ScintWorkspace *workspace, T *object) {
  scint_workspace_adopt(workspace, object, [](void *data) { delete static_cast<T *>(data); });
  return object;
}

template <class T>
T *allocate(ScintWorkspace *workspace, size_t count) {
  return static_cast<T *>(scint_workspace_alloc(workspace, count * sizeof(T)));
}

template <class T>
const T *upload(ScintWorkspace *workspace, const T *table, size_t count) {
  return static_cast<const T *>(scint_workspace_upload(workspace, table, count * sizeof(T)));
}

template <class T>
const T *upload(ScintWorkspace *workspace, const GArray *table) {
  return upload(workspace, reinterpret_cast<const T *>(table->data), table->len);
}

template <class T>
const T *upload(ScintWorkspace *workspace, const ScintList &table) {
  return upload(workspace, static_cast<const T *>(table.data), table.count);
}

} // namespace scint
