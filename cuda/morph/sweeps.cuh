/* The two kernels of morphology, one for each kind of footprint. */
#pragma once

#include "core/footprint.h"
#include "cuda/launch.cuh"

namespace scint {

void prepare_box(ScintQueue *queue, ScintSample sample);
void sweep_box(ScintQueue *queue, const ScintBox &box, const ScintSweep &sweep);

struct Pieces {
  const ScintPiece *pieces;
  const ScintTap *taps;
  int count, tallest;
};

Pieces prepare_pieces(ScintWorkspace *workspace, const ScintFootprint &footprint,
                      ScintSample sample);
void sweep_pieces(ScintQueue *queue, const Pieces &pieces, const ScintSweep &sweep);

} // namespace scint
