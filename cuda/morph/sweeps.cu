#include "cuda/morph/sweeps.cuh"

#include "cuda/kernels.cuh"

namespace scint {

namespace {
struct Sweeper {
  const ScintFootprint *footprint;
  Pieces pieces;
};
} // namespace

void *prepare_sweep(ScintWorkspace *workspace, const ScintFootprint *footprint,
                    ScintSample sample) {
  Sweeper *sweeper = adopt(workspace, new Sweeper{footprint, {}});
  if (footprint->solid)
    prepare_box(workspace->queue, sample);
  else
    sweeper->pieces = prepare_pieces(workspace, *footprint, sample);
  return sweeper;
}

void sweep(ScintQueue *queue, void *state, const ScintSweep *sweep) {
  const Sweeper *sweeper = static_cast<const Sweeper *>(state);
  if (sweeper->footprint->solid)
    sweep_box(queue, sweeper->footprint->box, *sweep);
  else
    sweep_pieces(queue, sweeper->pieces, *sweep);
}

} // namespace scint
