#include "tests/support/scans.h"

char *list_of(const Grid *numbers, double factor) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < grid_count(numbers); i++)
    g_string_append_printf(text, "%s%.17g",
                           i == 0               ? ""
                           : i % numbers->width ? ", "
                                                : "\n",
                           numbers->values[i] * factor);
  return g_string_free(text, false);
}

Grid *circle_vectors(const Circle *circle, const Grid *degrees) {
  const int n = circle->dimensions;
  Grid *vectors = grid_new(n * (n + 1), degrees->width);
  for (int v = 0; v < vectors->height; v++) {
    const double c = cos(degrees->values[v] * G_PI / 180), s = sin(degrees->values[v] * G_PI / 180);
    const double near = circle->source_distance ? circle->source_distance : 1,
                 far = circle->detector_distance;
    const double parts[4][3] = {{near * s, -near * c, 0},
                                {-far * s, far * c, 0},
                                {circle->bin_size * c, circle->bin_size * s, 0},
                                {0, 0, circle->row_size}};
    for (int i = 0; i < vectors->width; i++)
      AT(vectors, i, v) = parts[i / n][i % n];
  }
  return vectors;
}

void jitter_vectors(GRand *rand, Grid *vectors, double reach) {
  const size_t n = vectors->width == 6 ? 2 : 3;
  for (double *v = vectors->values; v < vectors->values + grid_count(vectors); v += n) {
    const double length = fmax(hypot(hypot(v[0], v[1]), n == 3 ? v[2] : 0), 1);
    for (size_t i = 0; i < n; i++)
      v[i] += length * g_rand_double_range(rand, -reach, reach);
  }
}

ScratchFile *vectors_file(const Grid *vectors) {
  g_autofree char *text = list_of(vectors, 1);
  return scratch_file(text, -1);
}

void push_volume(Rig *rig, const Grid *volume, const SampleType *type, int slices) {
  const int height = volume->height / slices;
  rig_set_caps(rig, type->format, volume->width, height);
  for (int z = 0; z < slices; z++) {
    g_autoptr(Grid) slice = grid_rows(volume, z * height, height);
    if (gst_harness_push(rig->harness, frame_from_grid(slice, type, TIGHT_STRIDE)) != GST_FLOW_OK)
      assert_message(rig->bus, GST_MESSAGE_ERROR, "no error at all");
  }
}

Grid *pull_views(Rig *rig, int views) {
  Grid *all = NULL;
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig->harness), views);
  for (int v = 0; v < views; v++) {
    g_autoptr(GstBuffer) buffer = gst_harness_pull(rig->harness);
    g_autoptr(Grid) view = rig_read(rig, buffer);
    all = all ? all : grid_new(view->width, view->height * views);
    memcpy(&AT(all, 0, v * view->height), view->values, grid_count(view) * sizeof(double));
  }
  return all;
}

Grid *project_by_vectors(const Grid *object, const SampleType *type, const ScanCase *scan) {
  g_autoptr(ScratchFile) path = vectors_file(scan->vectors);
  const double *side = scan->voxel, *centre = scan->centre;
  g_autofree char *own =
      scan->slices
          ? g_strdup_printf("3d slices=%d rows=%d voxel-size=%.17g,%.17g,%.17g "
                            "center=%.17g,%.17g,%.17g weights=%s",
                            scan->slices, scan->rows, side[0], side[1], side[2], centre[0],
                            centre[1], centre[2], scan->squared_weights ? "sum-squared" : "joseph")
          : g_strdup_printf(" pixel-size=%.17g center=%.17g,%.17g", side[0], centre[0], centre[1]);
  g_autoptr(Rig) rig =
      rig_new("scintproject%s beam=%d bins=%d supersampling=%d vectors-location=%s", own,
              scan->divergent, scan->bins, scan->supersampling, path);
  push_volume(rig, object, type, MAX(scan->slices, 1));
  return pull_views(rig, scan->slices ? scan->vectors->height : 1);
}

static Grid *ball_in(int width, int height, int slices, const double centre[3], double radius) {
  Grid *volume = grid_new(width, height * slices);
  for (int z = 0; z < slices; z++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++)
        AT(volume, x, z * height + y) =
            CLAMP(radius + 0.5 - hypot(hypot(x - centre[0], y - centre[1]), z - centre[2]), 0, 1);
  return volume;
}

Grid *disc_image(int width, int height, double x0, double y0, double radius) {
  return ball_in(width, height, 1, (double[]){x0, y0, 0}, radius);
}

Grid *ball_volume(int side, int slices, const double centre[3], double radius) {
  return ball_in(side, side, slices, centre, radius);
}

Grid *scan_volume(const Grid *volume, int slices, int views, const char *settings) {
  g_autoptr(Rig) rig = rig_new("scintproject3d slices=%d views=%d %s", slices, views, settings);
  push_volume(rig, volume, F32, slices);
  return pull_views(rig, views);
}

void push_view(Rig *rig, const Grid *projections, int views, int number) {
  const int rows = projections->height / views;
  g_autoptr(Grid) view = grid_rows(projections, number % views * rows, rows);
  GstBuffer *frame = frame_from_grid(view, F32, TIGHT_STRIDE);
  GST_BUFFER_OFFSET(frame) = number;
  GST_BUFFER_OFFSET_END(frame) = number + 1;
  GST_BUFFER_PTS(frame) = number * GST_SECOND / 10;
  if (!gst_pad_has_current_caps(rig->harness->srcpad))
    rig_set_caps(rig, F32->format, view->width, rows);
  if (gst_harness_push(rig->harness, frame) != GST_FLOW_OK)
    assert_message(rig->bus, GST_MESSAGE_ERROR, "no error at all");
}

Grid *last_frame(Rig *rig) {
  g_autoptr(GstBuffer) last = NULL;
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_eos()));
  for (GstBuffer *next; (next = gst_harness_try_pull(rig->harness)); last = next)
    gst_clear_buffer(&last);
  fail_unless(last, "%s gave nothing", rig->line);
  return rig_read(rig, last);
}
