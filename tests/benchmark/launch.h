/* Times elements in a gst-launch-1.0 process of their own, on one frame that repeats. */
#pragma once

#include "tests/benchmark/feed.h"

/* `guess`, in microseconds a frame, sets the length of the run. The time includes the growth of
 * pools and lanes. Start-up is the rest of the process's life: loading, the first frame and exit.
 */
Timing time_gst_launch(const char *elements, GstBuffer *frame, const char *caps, Origin origin,
                       double guess);
