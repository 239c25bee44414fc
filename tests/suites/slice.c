#include "tests/support/scans.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

enum { SIDE = 32, SLICES = 20 };
static const double CENTRE[3] = {19, 13, 11};
constexpr int RADIUS = 7;
#define SIZE "slice-width=32 slices=20"
#define THROUGH_BALL "planes=xyz x=19 y=13 z=11"
#define CONE "beam=cone source-distance=200 detector-distance=100"

/* The three planes through a voxel, side by side. */
static Grid *planes_of(const Grid *volume, int slices, const double at[3]) {
  const int width = volume->width, height = volume->height / slices, x = (int)at[0], y = (int)at[1],
            z = (int)at[2];
  Grid *planes = grid_new(2 * width + height, MAX(height, slices));
  for (int i = 0; i < width * height; i++)
    AT(planes, i % width, i / width) = AT(volume, i % width, z * height + i / width);
  for (int k = 0; k < slices; k++)
    for (int i = 0; i < width + height; i++)
      AT(planes, width + i, k) =
          i < width ? AT(volume, i, k * height + y) : AT(volume, x, k * height + i - width);
  return planes;
}

static Grid *slice_views(const Grid *projections, int views, int count, const char *settings) {
  g_autoptr(Rig) rig = rig_new("scintslice interval=1000 %s", settings);
  for (int v = 0; v < count; v++)
    push_view(rig, projections, views, v);
  Grid *slice = last_frame(rig);
  g_autoptr(GstMessage) warning = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_WARNING);
  fail_if(warning, "%s gave a warning", settings);
  return slice;
}

static void check_vector(const Vector *vector) {
  const int rows = vector_int(vector, "rows"), views = vector_int(vector, "views"),
            recorded = vector->input->height / rows;
  g_autoptr(Grid) vectors = vector_array(vector, "vectors"),
                  projections = grid_new(vector->input->width, rows * views);
  for (int y = 0; y < projections->height; y++) /* The vector is by row, then by view. */
    memcpy(&AT(projections, 0, y), &AT(vector->input, 0, y % rows * recorded + y / rows),
           projections->width * sizeof(double));
  g_autoptr(ScratchFile) path = vectors_file(vectors);
  for (int z = 0; z < 11; z++) {
    const double at[3] = {2 * z, 18 - z, z};
    g_autofree char *settings = g_strdup_printf(
        "beam=cone vectors-location=%s voxel-size=0.75 slice-width=21 slice-height=19 slices=11 "
        "planes=xyz x=%g y=%g z=%g filter=%s",
        path, at[0], at[1], at[2], json_object_get_string_member(vector->parameters, "filter"));
    g_autoptr(Grid) got = slice_views(projections, views, views, settings),
                    want = planes_of(vector->expected, 11, at);
    fail_unless(max_relative_error(got, want) <
                    json_object_get_double_member(vector->tolerance, "value"),
                "%s, z=%d: %g", vector->name, z, max_relative_error(got, want));
  }
}

TEST(vectors) {
  fail_unless_equals_int(for_each_vector("fdk", check_vector), 3);
}

static void assert_shows_ball(const Grid *slices, const char *what) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  want = planes_of(volume, SLICES, CENTRE);
  const double middles[] = {AT(slices, 19, 13), AT(slices, SIDE + 19, 11),
                            AT(slices, 2 * SIDE + 13, 11)};
  for (int i = 0; i < 3; i++)
    fail_unless(fabs(middles[i] - 1) < 0.02, "%.70s: %g in plane %d", what, middles[i], i);
  fail_unless(rms_relative_error(slices, want) < 0.11, "%s: %g", what,
              rms_relative_error(slices, want));
}

/* The geometry comes only through the caps. */
TEST(a_ball_keeps_its_value_and_place_in_any_scan) {
  g_autoptr(GString) clustered = g_string_new("angles=0"), returning = g_string_new("angles=0");
  for (int v = 1; v < 480; v++)
    g_string_append_printf(clustered, ",%d.00%d", v / 8 * 3, v % 8);
  for (int v = 1; v <= 62; v++) /* Two more views check that the sample has not moved. */
    g_string_append_printf(returning, ",%d", v <= 60 ? 3 * v : (62 - v) * 90);
  const char *scans[] = {
      "views=45", clustered->str, returning->str, "views=69 arc=270",
      "views=61 arc=-360 start-angle=33", "views=45 voxel-size=0.5 bin-size=0.4 center=1,2,-1",
      "views=72 arc=360 " CONE " axis=27.3 bins=50",
      "views=72 arc=360 " CONE " detector-offset=5,-3",
      /* The ball overhangs the detector's nearer edge. */
      "views=72 arc=360 bins=28 axis=3.4", "views=72 arc=-360 " CONE " bins=30 axis=25",
      "views=55 arc=220 start-angle=100 " CONE, "views=55 arc=-220 " CONE};
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS);
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autoptr(Rig) rig = rig_new(
        "scintproject3d slices=%d %s ! scintslice interval=7 " THROUGH_BALL, SLICES, scans[i]);
    push_volume(rig, volume, F32, SLICES);
    g_autoptr(Grid) slices = last_frame(rig);
    assert_shows_ball(slices, scans[i]);
  }
}

TEST(angles_come_from_offsets_or_timestamps) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 72, "arc=360 " CONE);
  g_autoptr(Grid) counted =
      slice_views(projections, 72, 72, "arc=360 views=72 " CONE " " SIZE " " THROUGH_BALL),
                  timed = slice_views(projections, 72, 72,
                                      "degrees-per-second=50 " CONE " " SIZE " " THROUGH_BALL);
  assert_shows_ball(counted, "by offset");
  fail_unless(max_relative_error(timed, counted) < 1e-5);
}

TEST(each_view_gives_a_slice_at_once_and_a_short_scan_is_reported) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 45, "");
  g_autoptr(Rig) rig = rig_new("scintslice arc=180 views=45 z=11 " SIZE);
  for (int v = 0; v < 30; v++) {
    push_view(rig, projections, 45, v);
    g_autoptr(GstBuffer) output = gst_harness_try_pull(rig->harness);
    g_autoptr(Grid) slice = rig_read(rig, output);
    fail_unless(v == 0 || fabs(AT(slice, 19, 13) - (v + 1) / 45.0) < 0.01, "view %d: %g", v,
                AT(slice, 19, 13));
  }
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  assert_message(rig->bus, GST_MESSAGE_WARNING, "only 120 of its 180 degrees");
}

static void drop_output(Rig *rig) {
  GstBuffer *output = gst_harness_try_pull(rig->harness);
  gst_clear_buffer(&output);
}

TEST(only_the_latest_turn_counts_and_nothing_drifts) {
  const char *settings = "arc=360 views=23 " CONE " " SIZE;
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 23, "arc=360 " CONE),
                  glare = scaled_grid(projections, 1e9, 0),
                  once = slice_views(projections, 23, 23, settings);
  g_autoptr(Rig) rig = rig_new("scintslice name=slicer interval=50 %s", settings);
  guint64 bytes = 0;
  for (int v = 0; v < 23 * 20 + 9; v++) {
    push_view(rig, v < 23 ? glare : projections, 23, v);
    drop_output(rig);
    bytes = v == 100 ? transfer_stat(rig->harness->element, NULL, "device-bytes") : bytes;
  }
  fail_unless_equals_uint64(transfer_stat(rig->harness->element, NULL, "device-bytes"), bytes);
  g_autoptr(Grid) later = last_frame(rig);
  fail_unless(max_relative_error(later, once) < 1e-5, "%g", max_relative_error(later, once));
}

TEST(dropped_projections_are_made_up_for_and_reported) {
  const char *clocks[] = {"arc=360 views=180", "degrees-per-second=20"};
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 180, "arc=360 " CONE);
  for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
    g_autofree char *settings = g_strconcat(clocks[i], " " CONE " z=11 " SIZE, NULL);
    g_autoptr(Grid) whole = slice_views(projections, 180, 180, settings);
    g_autoptr(Rig) rig = rig_new("scintslice interval=1000 %s", settings);
    for (int v = 0; v < 180; v += v == 49 ? 4 : 1)
      push_view(rig, projections, 180, v);
    g_autoptr(Grid) slice = last_frame(rig);
    assert_message(rig->bus, GST_MESSAGE_WARNING, "lost: 3, before 106.0 degrees");
    fail_unless(fabs(AT(slice, 19, 13) - AT(whole, 19, 13)) < 1e-3 &&
                rms_relative_error(slice, whole) < 0.01);
  }
}

TEST(a_stage_that_turns_back_keeps_a_whole_slice) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 90, "arc=360"),
                  once = slice_views(projections, 90, 45, "degrees-per-second=40 z=11 " SIZE);
  g_autoptr(Rig) rig = rig_new("scintslice interval=1000 z=11 " SIZE);
  const int rows = projections->height / 90;
  rig_set_caps(rig, F32->format, projections->width, rows);
  for (int i = 0; i < 130; i++) {
    const int v = 70 - abs(i - 70);
    g_autoptr(Grid) view = grid_rows(projections, v * rows, rows);
    GstBuffer *frame = frame_from_grid(view, F32, TIGHT_STRIDE);
    gst_structure_set(
        gst_custom_meta_get_structure(gst_buffer_add_custom_meta(frame, GST_SCINT_VIEW_META)),
        "angle", G_TYPE_DOUBLE, 4.0 * v, NULL);
    fail_unless_equals_int(gst_harness_push(rig->harness, frame), GST_FLOW_OK);
  }
  g_autoptr(Grid) slice = last_frame(rig);
  fail_unless(max_relative_error(slice, once) < 1e-4, "%g", max_relative_error(slice, once));
}

static Grid *slice_after(Rig *rig, const Grid *projections, int first, int end) {
  for (int v = first; v < end; v++) {
    drop_output(rig);
    push_view(rig, projections, 45, v);
  }
  g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
  return rig_read(rig, output);
}

TEST(a_plane_or_the_axis_that_moves_is_refilled_over_the_next_turn) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 45, "bins=50 axis=22");
  g_autoptr(Rig) rig =
      rig_new("scintslice name=slicer arc=180 views=45 axis=25 planes=xyz x=3 y=13 z=11 " SIZE);
  g_free(slice_after(rig, projections, 0, 10));
  rig_set(rig, "slicer", "axis", "22");
  g_autoptr(Grid) partial = slice_after(rig, projections, 10, 45);
  fail_unless(fabs(AT(partial, 19, 13) - 35 / 45.0) < 0.01);
  g_autoptr(Grid) sharp = slice_after(rig, projections, 0, 20);
  rig_set(rig, "slicer", "x", "19");
  g_autoptr(Grid) moved = slice_after(rig, projections, 20, 21);
  fail_unless(fabs(AT(moved, 19, 13) - AT(sharp, 19, 13)) < 1e-4 && AT(sharp, 19, 13) > 0.98 &&
              AT(moved, 2 * SIDE + 13, 11) < 0.1);
  g_free(slice_after(rig, projections, 21, 45));
  g_autoptr(Grid) refilled = slice_after(rig, projections, 0, 23);
  assert_shows_ball(refilled, "refilled");
}

TEST(a_flush_forgets_the_turn) {
  g_autoptr(Grid) volume = ball_volume(SIDE, SLICES, CENTRE, RADIUS),
                  projections = scan_volume(volume, SLICES, 45, "");
  g_autoptr(Rig) rig = rig_new("scintslice arc=180 views=45 " SIZE);
  g_autoptr(Grid) first = slice_after(rig, projections, 0, 20);
  g_free(slice_after(rig, projections, 20, 45));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(rig->harness, gst_event_new_flush_start());
  gst_harness_push_event(rig->harness, gst_event_new_flush_stop(true));
  gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
  g_autoptr(Grid) again = slice_after(rig, projections, 0, 20);
  assert_grids_equal(again, first, F32, "after the flush");
}

TEST(bad_settings) {
  const char *cases[][2] = {{"", "Set arc and views"},
                            {"arc=180", "Set arc and views"},
                            {"arc=180 views=9 rows=5", "24 rows"},
                            {"arc=180 views=9 z=24", "between 0 and 23"},
                            {"arc=180 views=9 planes=xyz slice-width=20000", "Lower slice-width"},
                            {"degrees-per-second=1 axis-corrections=1,2", "not its time"},
                            {"arc=180 views=9 beam=cone source-distance=90", "this fan needs 200"}};
  assert_each_fails("videotestsrc ! video/x-raw,format=GRAY8,width=32,height=24 ! scintslice",
                    cases, G_N_ELEMENTS(cases));
  g_autoptr(Grid) view = grid_new(8, 8);
  g_autoptr(Rig) rig = rig_new("scintslice arc=180 views=9");
  rig_set_caps(rig, F32->format, 8, 8);
  rig_assert_refuses(rig, frame_from_grid(view, F32, TIGHT_STRIDE), "no frame number");
}
