/* Results on their way out: the meta, bus messages, JSON and the overlay. */
#include <json-glib/json-glib.h>

#include "tests/support/suite.h"

static Grid *one_blob(int width, int height, double x0, double y0) {
  Grid *grid = grid_new(width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      AT(grid, x, y) = rint(100 * exp(-(pow(x - x0, 2) + pow(y - y0, 2)) / 50));
  return grid;
}

static char *text_of(GstBuffer *buffer) {
  const size_t size = gst_buffer_get_size(buffer);
  char *text = g_malloc0(size + 1);
  gst_buffer_extract(buffer, 0, text, size);
  gst_buffer_unref(buffer);
  return text;
}

TEST(json_says_what_the_meta_says) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(Grid) scene = blob_scene(rand, 90, 70);
  g_autoptr(Rig) detector = rig_new("scintextrema max-points=12");
  g_autoptr(GstBuffer) frame = rig_process_grid(detector, scene, U8, DEFAULT_STRIDE);
  g_autofree ScintResultsHeader *want = copy_results(frame, GST_SCINT_KEYPOINTS);
  g_autoptr(Rig) rig =
      rig_new("scintextrema max-points=12 ! scintproject views=3 ! scintresults format=jsonl");
  g_autofree char *line = text_of(rig_process_grid(rig, scene, U8, DEFAULT_STRIDE));
  fail_unless(strchr(line, '\n') == line + strlen(line) - 1);

  g_autoptr(JsonNode) root = json_from_string(line, NULL);
  JsonObject *record = json_node_get_object(root);
  JsonArray *points = json_object_get_array_member(record, "keypoints");
  fail_unless(json_object_get_int_member(record, "width") == 90 &&
              json_object_get_int_member(record, "height") == 70);
  fail_unless(json_object_get_int_member(record, "keypoints_found") == want->found &&
              want->found > 12);
  fail_unless_equals_int(json_array_get_length(points), 12);
  for (guint i = 0; i < 12; i++) {
    const ScintKeypoint *k = keypoints_of(want) + i;
    const char *keys[] = {"x", "y", "size", "response", "octave", "layer"};
    const double values[] = {k->x, k->y, k->size, k->response, k->octave, k->layer};
    for (int j = 0; j < 6; j++)
      fail_unless(
          fabs(json_object_get_double_member(json_array_get_object_element(points, i), keys[j]) -
               values[j]) <= (j == 3 ? 1e-8 : 1e-4),
          "%s of keypoint %u", keys[j], i);
  }
}

TEST(empty_frames_get_records_too) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig = rig_new("scintextrema ! scintresults");
  g_autofree char *untimed = text_of(rig_process_grid(rig, blank, U8, DEFAULT_STRIDE));
  GstBuffer *frame = frame_from_grid(blank, U8, DEFAULT_STRIDE);
  GST_BUFFER_PTS(frame) = 5 * GST_SECOND;
  g_autofree char *timed = text_of(rig_process(rig, frame));
  fail_unless_equals_string(
      untimed, "{\"frame\": 0, \"pts\": null, \"width\": 16, \"height\": 12, "
               "\"keypoints_range\": [0, 255], \"keypoints_found\": 0, \"keypoints\": []}\n");
  fail_unless(g_str_has_prefix(timed, "{\"frame\": 1, \"pts\": 5000000000, "));
}

TEST(json_has_only_the_keys_of_elements_that_ran) {
  g_autoptr(Grid) blank = grid_new(16, 12);
  g_autoptr(Rig) rig =
      rig_new("scintconvert low=-1.5 high=8 ! video/x-raw,format=GRAY8 ! scintresults");
  g_autofree char *line = text_of(rig_process_grid(rig, blank, F32, DEFAULT_STRIDE));
  fail_unless_equals_string(
      line, "{\"frame\": 0, \"pts\": null, \"width\": 16, \"height\": 12, \"range\": [-1.5, 8]}\n");
}

TEST(post_messages_sends_the_same_results) {
  g_autoptr(Grid) scene = one_blob(64, 48, 20.3, 25.2);
  g_autoptr(Rig) rig = rig_new("scintextrema post-messages=true");
  g_autoptr(GstBuffer) frame = rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_ELEMENT);
  g_autoptr(GstBuffer) results = NULL;
  fail_unless(message && gst_message_has_name(message, GST_SCINT_RESULTS_MESSAGE));
  gst_structure_get(gst_message_get_structure(message), GST_SCINT_KEYPOINTS, GST_TYPE_BUFFER,
                    &results, NULL);
  fail_unless(results == gst_scint_get_results(frame, GST_SCINT_KEYPOINTS));
}

static void assert_ring(const char *line, int scale) {
  g_autoptr(Grid) scene = one_blob(64, 48, 20.3, 25.2);
  g_autoptr(Rig) rig = rig_new(
      "%s ! scintoverlay keypoint-color=0xff0000 ! capsfilter caps=video/x-raw,format=RGBA", line);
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

TEST(results_that_are_cut_short_are_refused) {
  g_autoptr(Grid) blank = grid_new(4, 4);
  const ScintResultsHeader header = {.count = 1000, .record_size = sizeof(ScintKeypoint)};
  g_autoptr(GstBuffer) results = gst_buffer_new_memdup(&header, sizeof header);
  g_autoptr(Rig) rig = rig_new("scintresults");
  GstBuffer *frame = frame_from_grid(blank, U8, DEFAULT_STRIDE);
  gst_structure_set(
      gst_custom_meta_get_structure(gst_buffer_add_custom_meta(frame, GST_SCINT_RESULTS_META)),
      GST_SCINT_KEYPOINTS, GST_TYPE_BUFFER, results, NULL);
  rig_set_caps(rig, "GRAY8", 4, 4);
  rig_assert_refuses(rig, frame, "cut short");
}
