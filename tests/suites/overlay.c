/* scintoverlay, and the frame that scintkeep holds for it. */
#include "tests/support/suite.h"

#define RGBA " ! capsfilter caps=video/x-raw,format=RGBA"

static void assert_ring(const char *line, int scale) {
  g_autoptr(Grid) scene = grid_new(64, 48);
  add_spot(scene, 20.3, 25.2, 100, 5);
  g_autoptr(Rig) rig = rig_new("%s ! scintoverlay keypoint-color=0xff0000" RGBA, line);
  g_autoptr(GstBuffer) output = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
  g_autofree ScintResultsHeader *results = copy_results(output, GST_SCINT_KEYPOINTS);
  g_autoptr(Grid) bytes = grid_from_frame(output, U8, 4 * 64 * scale, 48 * scale);
  fail_unless_equals_int(results->count, 1);
  int drawn = 0;
  const double radius = keypoints_of(results)->size / 2.0 * scale;
  for (int y = 0; y < 48 * scale; y++)
    for (int x = 0; x < 64 * scale; x++) {
      const double *rgba = &AT(bytes, 4L * x, y);
      const double distance = hypot(x + 0.5 - 20.8 * scale, y + 0.5 - 25.7 * scale);
      const bool red = rgba[0] == 255 && rgba[1] == 0 && rgba[2] == 0;
      drawn += red;
      if (red ? fabs(distance - radius) > 0.8 : scale == 1 && rgba[1] != AT(scene, x, y))
        ck_abort_msg("%s: wrong pixel at (%d, %d)", line, x, y);
    }
  fail_unless(drawn > 5 * radius, "only %d pixels drawn", drawn);
}

TEST(overlay_draws_a_ring_and_leaves_the_rest) {
  assert_ring("scintextrema", 1);
}

TEST(overlay_follows_videoscale) {
  assert_ring("scintextrema ! videoconvert ! video/x-raw,format=GRAY16_LE ! videoscale ! "
              "video/x-raw,width=128,height=96 ! videoconvert ! video/x-raw,format=GRAY8",
              2);
}

TEST(overlay_takes_results_from_another_back_end) {
  assert_ring("scintextrema backend=cpu", 1);
}

TEST(overlay_goes_back_to_the_kept_frame) {
  assert_ring("scintkeep ! scintextrema ! scintproject views=7", 1);
  assert_ring("scintkeep backend=cpu ! scintextrema ! scintthreshold ! videoscale ! "
              "video/x-raw,width=20,height=10",
              1);
}

static guint colour_at(const Grid *bytes, int x, int y) {
  const double *rgba = &AT(bytes, 4L * x, y);
  return (guint)(rgba[0] * 65536 + rgba[1] * 256 + rgba[2]);
}

TEST(a_box_surrounds_its_blob_as_sizes_change) {
  g_autoptr(Rig) rig = rig_new("scintkeep ! scintthreshold value=50 ! scintblobs ! scintproject "
                               "views=3 bins=5 ! scintoverlay line-width=2" RGBA);
  for (int i = 0; i < 3; i++) {
    const int width = i == 1 ? 41 : 30;
    g_autoptr(Grid) scene = grid_new(width, 20);
    for (size_t k = 0; k < grid_count(scene); k++)
      scene->values[k] = k % width >= 1 && k % width < 9 && k / width >= 10 && k / width < 14
                             ? 99
                             : (double)(k % 7);
    g_autoptr(GstBuffer) output = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
    g_autoptr(Grid) bytes = grid_from_frame(output, U8, 4 * width, 20);
    for (int y = 0; y < 20; y++)
      for (int x = 0; x < width; x++) {
        const bool framed = x < 11 && y >= 8 && y < 16 && AT(scene, x, y) != 99;
        if (colour_at(bytes, x, y) != (framed ? 0xff0000 : 0x010101 * (guint)AT(scene, x, y)))
          ck_abort_msg("frame %d: wrong pixel at (%d, %d)", i, x, y);
      }
  }
}

TEST(a_peak_is_circled) {
  g_autoptr(Grid) scene = grid_new(40, 30);
  AT(scene, 25, 12) = 200;
  g_autoptr(Rig) rig = rig_new("scintpeaks ! scintoverlay" RGBA);
  g_autoptr(GstBuffer) output = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
  g_autoptr(Grid) bytes = grid_from_frame(output, U8, 4 * 40, 30);
  for (int y = 0; y < 30; y++)
    for (int x = 0; x < 40; x++)
      if ((colour_at(bytes, x, y) == 0xffff00) != (fabs(hypot(x - 25, y - 12) - 6.5) <= 0.5))
        ck_abort_msg("wrong pixel at (%d, %d)", x, y);
}

TEST(a_spoke_points_up_the_slope) {
  g_autoptr(Grid) scene = grid_new(64, 64);
  for (int y = 0; y < 64; y++)
    for (int x = 0; x < 64; x++)
      AT(scene, x, y) = 2 * y;
  add_spot(scene, 32, 32, 60, 5);
  g_autoptr(Rig) rig =
      rig_new("scintextrema orientations=true max-points=1 ! scintoverlay line-width=2" RGBA);
  g_autoptr(GstBuffer) output = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
  g_autoptr(Grid) bytes = grid_from_frame(output, U8, 4 * 64, 64);
  g_autofree ScintResultsHeader *results = copy_results(output, GST_SCINT_KEYPOINTS);
  fail_unless(results->count == 1 && fabsf(keypoints_of(results)->angle - 90) < 20);
  fail_unless(colour_at(bytes, 32, 34) == 0x00ff00 && colour_at(bytes, 32, 30) != 0x00ff00);
}

TEST(the_kept_frame_outlives_its_source_and_other_writers) {
  g_autoptr(Grid) scene = grid_new(8, 4);
  g_autoptr(Rig) keeper = rig_new("scintkeep");
  g_autoptr(Rig) drawer = rig_new("scintoverlay" RGBA);
  g_autoptr(GstBuffer) source = frame_from_grid(scene, U8, DEFAULT_STRIDE);
  rig_set_caps(keeper, "GRAY8", 8, 4);
  rig_set_caps(drawer, "GRAY8", 8, 4);
  GstBuffer *frame = rig_process(keeper, gst_buffer_ref(source));
  gst_buffer_memset(source, 0, 50, 32);
  gst_buffer_memset(frame, 0, 60, 32);
  g_autoptr(GstBuffer) output = rig_process(drawer, frame);
  g_autoptr(Grid) bytes = grid_from_frame(output, U8, 4 * 8, 4);
  fail_unless_equals_int(colour_at(bytes, 3, 2), 0);
}

TEST(a_size_that_only_the_kept_frame_has_can_be_asked_for) {
  g_autoptr(GstElement) pipeline = pipeline_new(
      "videotestsrc num-buffers=3 ! video/x-raw,width=48,height=32 ! scintkeep ! scintproject "
      "views=5 ! queue ! scintoverlay ! video/x-raw,width=48,height=32 ! fakesink");
  assert_pipeline_runs(pipeline);
}
