/* Queues the passes of a reconstruction. */
#pragma once

#include "core/queue.h"
#include "core/step_math.h"

/* Over the whole of `to`. */
static inline void scint_take_step(ScintQueue *queue, ScintStep step) {
  step.width = step.to.width;
  step.height = step.to.height;
  queue->device.backend->take_step(queue, &step);
}

/* Fills the back projection's segments by that step first. */
static inline void scint_back_project(ScintQueue *queue, ScintStep laying,
                                      const ScintBackProjection *back) {
  laying.width = scint_segments_in_row(back->bins);
  laying.height = back->n_views;
  laying.segments = back->segments;
  queue->device.backend->take_step(queue, &laying);
  queue->device.backend->back_project(queue, back);
}
