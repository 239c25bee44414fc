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
  int current = -1;
  status = cudaGetDevice(&current);
  if (status == cudaSuccess && current != id) {
    previous = current;
    status = cudaSetDevice(id);
  }
}

DeviceScope::~DeviceScope() {
  if (previous >= 0)
    log_failure(cudaSetDevice(previous), "restoring the thread's device");
}

void log_failure(cudaError_t status, const char *doing) {
  if (status != cudaSuccess)
    g_debug("CUDA failed while %s: %s", doing, cudaGetErrorString(status));
}

int multiprocessors(ScintQueue *queue) {
  int count = 1;
  attempt(queue, "reading its properties", [&] {
    return cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, queue->device.id);
  });
  return count;
}

Chain::~Chain() {
  if (executable)
    log_failure(cudaGraphExecDestroy(executable), "freeing a graph");
  if (graph)
    log_failure(cudaGraphDestroy(graph), "freeing a graph");
}

void Chain::seal() {
  attempt(queue, "preparing a graph", [&] { return cudaGraphInstantiate(&executable, graph, 0); });
}

void Chain::launch() {
  attempt(queue, "launching a graph",
          [&] { return cudaGraphLaunch(executable, stream_of(queue)); });
}

} // namespace scint
