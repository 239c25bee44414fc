/* What Scint is timed against, in microseconds a frame, on the GPU. 0 is "not available". */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
  const void *pixels; /* tight rows */
  int width, height, sample_size;
} PeerFrame;

double time_copy(const PeerFrame *frame);

/* NPP's fastest erosion by a size x size mask, or by the full square if `mask` is NULL. */
double time_npp_erode(const PeerFrame *frame, const guint8 *mask, int size);

G_END_DECLS
