#include "tests/benchmark/peers.h"

double time_copy(G_GNUC_UNUSED const PeerFrame *frame) {
  return 0;
}

double time_npp_erode(G_GNUC_UNUSED const PeerFrame *frame, G_GNUC_UNUSED const guint8 *mask,
                      G_GNUC_UNUSED int size) {
  return 0;
}
