/* What applications do to a pipeline that is playing. */
#include <gst/controller/controller.h>

#include "tests/support/suite.h"

TEST(a_controller_drives_a_numeric_property) {
  g_autoptr(Rig) rig = rig_new("scintmorph name=morph op=dilate mask-height=1");
  g_autoptr(GstElement) morph = gst_bin_get_by_name(GST_BIN(rig->harness->element), "morph");
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, 1);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 8 * GST_SECOND, 9);
  fail_unless(gst_object_add_control_binding(
      GST_OBJECT(morph),
      gst_direct_control_binding_new_absolute(GST_OBJECT(morph), "size", source)));
  g_autoptr(Grid) dot = grid_new(21, 1);
  dot->values[10] = 1;
  rig_set_caps(rig, "GRAY8", 21, 1);
  for (int second = 0; second <= 8; second++) {
    GstBuffer *frame = frame_from_grid(dot, U8, DEFAULT_STRIDE);
    GST_BUFFER_PTS(frame) = second * GST_SECOND;
    g_autoptr(GstBuffer) output = rig_process(rig, frame);
    g_autoptr(Grid) got = rig_read(rig, output);
    double length = 0;
    for (int x = 0; x < 21; x++)
      length += got->values[x];
    fail_unless(length == second + 1, "%g at %d s", length, second);
  }
}

TEST(the_sources_latency_is_reported_and_no_frame_is_added_to_it) {
  g_autoptr(Rig) rig = rig_new(
      "scintmorph ! scintextrema ! scintproject ! scintconvert ! scintoverlay ! scintresults");
  gst_harness_set_upstream_latency(rig->harness, 33 * GST_MSECOND);
  fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), 33 * GST_MSECOND);
}
