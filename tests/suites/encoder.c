/* An encoder holds frames back, which starves a pool that counts buffers. */
#include "tests/support/suite.h"

const char *suite_lacks(void) {
  return gst_registry_check_feature_version(gst_registry_get(), "vp9enc", 1, 0, 0) ? NULL
                                                                                   : "vp9enc";
}

TEST(frames_flow_into_vp9enc) {
  g_autoptr(GstElement) pipeline = pipeline_new(
      "videotestsrc num-buffers=100 ! video/x-raw,format=GRAY8,width=64,height=48 ! scintmorph ! "
      "scintconvert name=last max-pool-bytes=600000 ! vp9enc lag-in-frames=25 cpu-used=8 ! "
      "fakesink");
  assert_pipeline_runs(pipeline);
  fail_unless_equals_uint64(transfer_stat(pipeline, "last", "frames"), 100);
}
