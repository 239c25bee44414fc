/* Times elements in a running pipeline: appsrc ! ELEMENTS ! appsink. */
#pragma once

#include "core/common.h" /* before GStreamer, for nvcc 12 */

#include <gst/gst.h>

G_BEGIN_DECLS

typedef enum {
  FROM_DEVICE,
  FROM_PINNED, /* the pool that the first element offers */
  FROM_HOST,   /* ordinary memory */
} Origin;

/* How many frames take turns: several times the largest GPU cache. */
static inline size_t rotation_length(size_t frame_bytes) {
  return CLAMP(((size_t)256 << 20) / frame_bytes, 4, 256);
}

/* For an element that takes a volume: frames in and out, which then count as one. Else both 0. */
typedef struct {
  int slices, views;
} Turn;

typedef struct {
  double each;
  double median_delay, worst_delay; /* to the 99th percentile; 0 unless frames go one at a time */
  double device_megabytes, start_up;
} Timing;

/* Microseconds a frame in steady state: the median of five stretches. If `sink_reads`, the sink
 * maps the results, or the frame if there are none. */
Timing time_elements(const char *elements, GstBuffer *frame, const char *caps, Origin origin,
                     gboolean sink_reads, Turn turn);

void play_to_the_end(GstElement *pipeline);

G_END_DECLS
