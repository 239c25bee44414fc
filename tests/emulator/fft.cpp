/* The twin of cuda/fft.cu: the CPU back end's transforms, as work in a stream. */
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"

namespace scint {

void *prepare_fft(ScintWorkspace *workspace, const ScintFft *shape) {
  return scint_cpu_backend.prepare_fft(workspace, shape);
}

void fft(ScintQueue *queue, void *state, void *from, void *to) {
  attempt(queue, "transforming", [&] {
    return emulator::in_stream(stream_of(queue),
                               [=] { scint_cpu_backend.fft(nullptr, state, from, to); });
  });
}

} // namespace scint
