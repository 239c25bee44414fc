#include "tests/benchmark/peers.h"

double time_copy(const PeerFrame *) {
  return 0;
}

double time_npp_erode(const PeerFrame *, const guint8 *, int) {
  return 0;
}
