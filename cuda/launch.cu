#include "cuda/launch.cuh"

namespace scint {

bool check(ScintQueue *queue, cudaError_t status, const char *doing) {
  if (status == cudaErrorMemoryAllocation)
    SCINT_QUEUE_FAIL(queue, MEMORY,
                     "GPU %d ran out of memory while %s. Close other programs that use it, or use "
                     "smaller frames or shorter queues.",
                     queue->device.id, doing);
  else if (status != cudaSuccess)
    SCINT_QUEUE_FAIL(queue, DEVICE,
                     "CUDA failed on GPU %d while %s: %s. Restart the program, or set backend=cpu.",
                     queue->device.id, doing, cudaGetErrorString(status));
  return status == cudaSuccess;
}

DeviceScope::DeviceScope(int id) {
  static thread_local struct {
    int id;
    CUcontext context;
  } last = {-1, nullptr};
  status = current_context(&previous);
  if (status != cudaSuccess || (id == last.id && previous == last.context))
    return;
  CUcontext primary = nullptr;
  status = cudaSetDevice(id);
  if (status == cudaSuccess)
    status = current_context(&primary);
  if (status == cudaSuccess)
    last = {id, primary};
  /* A thread with no context gets the first device's anyway, as soon as it needs one. */
  restores = previous != primary && (previous || id > 0);
}

DeviceScope::~DeviceScope() {
  if (restores)
    log_failure(set_context(previous), "restoring the thread's context");
}

void log_failure(cudaError_t status, const char *doing) {
  if (status != cudaSuccess)
    g_debug("CUDA failed while %s: %s", doing, cudaGetErrorString(status));
}

void zero(ScintQueue *queue, void *memory, size_t bytes) {
  attempt(queue, "clearing memory",
          [&] { return cudaMemsetAsync(memory, 0, bytes, stream_of(queue)); });
}

int device_attribute(ScintQueue *queue, cudaDeviceAttr attribute) {
  int value = 0;
  attempt(queue, "reading its properties",
          [&] { return cudaDeviceGetAttribute(&value, attribute, queue->device.id); });
  return value;
}

int multiprocessors(ScintQueue *queue) {
  return scint_max(device_attribute(queue, cudaDevAttrMultiProcessorCount), 1);
}

bool has_hopper_instructions(ScintQueue *queue) {
  static const bool denied = g_getenv("SCINT_PORTABLE_KERNELS");
  return !denied && device_attribute(queue, cudaDevAttrComputeCapabilityMajor) == 9;
}

Chain::~Chain() {
  if (executable)
    log_failure(cudaGraphExecDestroy(executable), "freeing a graph");
  if (graph)
    log_failure(cudaGraphDestroy(graph), "freeing a graph");
}

void Chain::add_node(const cudaKernelNodeParams &kernel) {
  cudaGraphNode_t node = nullptr;
  attempt(queue, "building a graph",
          [&] { return cudaGraphAddKernelNode(&node, graph, ends.data(), ends.size(), &kernel); });
  ends = {node};
  cudaKernelNodeAttrValue value = {};
  value.priority = -1;
  if (is_urgent)
    attempt(queue, "building a graph", [&] {
      return cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value);
    });
}

void Chain::seal() {
  attempt(queue, "preparing a graph", [&] {
    return cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUseNodePriority);
  });
}

void Chain::launch() {
  attempt(queue, "launching a graph",
          [&] { return cudaGraphLaunch(executable, stream_of(queue)); });
}

} // namespace scint
