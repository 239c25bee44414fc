/* Runs an operator on a stream of frames. Successive frames take turns over a few lanes, each with
 * its own queue and scratch memory, so that one frame's tail overlaps the next one's start. */
#pragma once

#include "core/block.h"
#include "core/operator.h"

typedef struct ScintLanes ScintLanes;

/* Makes the plan and the first lane. */
ScintLanes *scint_lanes_new(const ScintOperator *op, const void *settings, const ScintFormat *in,
                            const ScintFormat *out, ScintDevice device, ScintCounters *counters,
                            GError **error);
void scint_lanes_free(ScintLanes *lanes);

const ScintPlan *scint_lanes_plan(const ScintLanes *lanes);

/* The queue for the next frame. Waits only if the host is several frames ahead of the device. */
ScintQueue *scint_lanes_next(ScintLanes *lanes, GError **error);

/* Runs the job in that queue, and lends the fence that follows it until the next call. */
bool scint_lanes_run(ScintLanes *lanes, ScintJob *job, ScintFence **fence, GError **error);

bool scint_lanes_admit(ScintLanes *lanes, const ScintArrival *arrival, ScintVerdict *verdict,
                       GError **error);

ScintVerdict scint_lanes_conclude(ScintLanes *lanes);

/* Takes over what lanes that have finished have gathered. */
bool scint_lanes_inherit(ScintLanes *lanes, const ScintLanes *old, GError **error);

/* The next frame starts a new stream. */
void scint_lanes_restart(ScintLanes *lanes);

bool scint_lanes_finish(ScintLanes *lanes, GError **error);
