#include "core/reconstruction.h"
#include "core/workspace.h"
#include "tests/oracles/oracles.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

static const char *const ops[] = {"fill-holes", "clear-border", "h-maxima", "h-minima"};

static ScintImage upload(ScintWorkspace *workspace, const Grid *grid, const SampleType *type) {
  g_autoptr(GstBuffer) frame = frame_from_grid(grid, type, TIGHT_STRIDE);
  const ScintImage image =
      scint_workspace_image(workspace, (ScintSample)(type - U8), grid->width, grid->height);
  const size_t row = (size_t)grid->width * type->size;
  GstMapInfo map;
  gst_buffer_map(frame, &map, GST_MAP_READ);
  workspace->backend->copy(workspace->queue, image.data, image.pitch, map.data, row, row,
                           grid->height);
  scint_queue_finish(workspace->queue);
  gst_buffer_unmap(frame, &map);
  return image;
}

static Grid *download(ScintWorkspace *workspace, const ScintImage *image, const SampleType *type) {
  const size_t size = GST_ROUND_UP_4((size_t)image->width * type->size) * image->height;
  g_autoptr(GstBuffer) frame = gst_buffer_new_wrapped(g_malloc0(size), size);
  GstMapInfo map;
  gst_buffer_map(frame, &map, GST_MAP_WRITE);
  workspace->backend->copy(workspace->queue, map.data, map.size / image->height, image->data,
                           image->pitch, (size_t)image->width * type->size, image->height);
  scint_queue_finish(workspace->queue);
  gst_buffer_unmap(frame, &map);
  return grid_from_frame(frame, type, image->width, image->height);
}

static void check_reconstruction(const Vector *vector) {
  g_autoptr(Grid) marker = vector_array(vector, "marker");
  for (int hint = 0; hint < 2; hint++) {
    ScintWorkspace *workspace =
        scint_workspace_new((ScintDevice){on_gpu() ? scint_cuda_backend() : &scint_cpu_backend, 0});
    const ScintReconstruction job = {
        upload(workspace, marker, vector->type), upload(workspace, vector->input, vector->type),
        g_str_equal(json_object_get_string_member(vector->parameters, "method"), "erosion"),
        vector_int(vector, "connectivity"), hint};
    workspace->backend->reconstruct(
        workspace->queue,
        workspace->backend->prepare_reconstruction(workspace, marker->width, marker->height), &job);
    g_autoptr(Grid) got = download(workspace, &job.marker, vector->type);
    fail_unless(scint_queue_check(workspace->queue, NULL));
    assert_grids_equal(got, vector->expected, vector->type, vector->name);
    scint_workspace_free(workspace);
  }
}

static void check_h_maxima(const Vector *vector) {
  g_autoptr(Rig) rig = rig_new("scintgeodesic op=h-maxima h=%d connectivity=%d",
                               vector_int(vector, "h"), vector_int(vector, "connectivity"));
  g_autoptr(Grid) got = rig_filter(rig, vector->input, vector->type, DEFAULT_STRIDE);
  g_autoptr(Grid) want = scaled_grid(vector->expected, 255, 0);
  fail_unless_equals_string(rig_output_format(rig), "GRAY8");
  assert_grids_equal(got, want, U8, vector->name);
}

TEST(vectors) {
  fail_unless_equals_int(for_each_vector("reconstruction", check_reconstruction), 13);
  fail_unless_equals_int(for_each_vector("h_maxima", check_h_maxima), 4);
}

static void check(const Grid *image, const SampleType *type, const char *op, int h,
                  int connectivity) {
  g_autoptr(Rig) rig = rig_new("scintgeodesic op=%s h=%d connectivity=%d", op, h, connectivity);
  g_autoptr(Grid) got = rig_filter(rig, image, type, TIGHT_STRIDE);
  g_autoptr(Grid) want = oracle_geodesic(image, op, h, connectivity);
  assert_grids_equal(got, want, type, rig->line);
}

TEST(random_reliefs_masks_and_mixtures) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  for (int i = 0; i < 120; i++) {
    const SampleType *type = i % 5 < 3 ? U8 : i % 5 == 3 ? U16 : F32;
    g_autoptr(Grid) image =
        random_grid(rand, U8, g_rand_int_range(rand, 1, 110), g_rand_int_range(rand, 1, 80));
    const double level = g_rand_double_range(rand, 60, 200);
    for (size_t k = 0; k < grid_count(image); k++)
      if (i % 5 == 0 || (i % 5 == 1 && k % 9))
        image->values[k] = image->values[k] < level ? 0 : 255;
      else if (type == F32)
        image->values[k] = k % 23 ? image->values[k] - 100 : NAN;
    check(image, type, ops[i % 4], g_rand_int_range(rand, 1, 280), i / 20 % 2 ? 4 : 8);
  }
}

/* Small steps, which share a queue on the CPU, and zeros of both signs, which must. */
TEST(floats_that_barely_differ) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(3);
  for (int i = 0; i < 8; i++) {
    g_autoptr(Grid) image = grid_new(90, 70);
    for (size_t k = 0; k < grid_count(image); k++)
      image->values[k] =
          i < 4 ? 1000 + g_rand_int_range(rand, 0, 64) / 256.0
                : (double[]){0.0, -0.0, 0.0, -0.0, -1, 1, 1}[g_rand_int_range(rand, 0, 7)];
    check(image, F32, ops[i % 2], 1, i / 2 % 2 ? 4 : 8);
  }
}

TEST(degenerate_masks) {
  for (int kind = 0; kind < DEGENERATE_MASKS; kind++) {
    g_autoptr(Grid) mask = degenerate_mask(kind, 101, 70);
    g_autoptr(Grid) inverse = scaled_grid(mask, -1, 255);
    for (int i = 0; i < 16; i++)
      check(i % 2 ? mask : inverse, i / 2 % 2 ? U8 : U16, ops[i / 4], 1, (i + i / 2) % 2 ? 4 : 8);
  }
}

TEST(components_cross_the_warps_of_a_wide_frame) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  for (int i = 0; i < 8; i++) {
    g_autoptr(Grid) mask = grid_new(2200, 9);
    for (size_t k = 1; k < grid_count(mask); k++)
      mask->values[k] = g_rand_int_range(rand, 0, i < 4 ? 150 : 3) ? mask->values[k - 1]
                                                                   : 255 - mask->values[k - 1];
    check(mask, U8, ops[i % 2], 1, i / 2 % 2 ? 4 : 8);
  }
}

TEST(an_offset_lost_in_rounding_still_finds_the_summit) {
  g_autoptr(Grid) image = grid_new(5, 1);
  memcpy(image->values, (double[]){1e9, 2e9, 3e9, 2e9, 2e9}, 5 * sizeof(double));
  g_autoptr(Rig) rig = rig_new("scintgeodesic op=h-maxima");
  g_autoptr(Grid) got = rig_filter(rig, image, F32, DEFAULT_STRIDE);
  for (int x = 0; x < 5; x++)
    fail_unless(got->values[x] == (x == 2 ? 255 : 0));
}

TEST(the_output_format_follows_the_operation_while_playing) {
  g_autoptr(Grid) image = grid_new(5, 5);
  g_autoptr(Rig) rig = rig_new("scintgeodesic name=it");
  const char *steps[][3] = {{"op", "h-minima", "GRAY8"},
                            {"op", "clear-border", "GRAY16_LE"},
                            {"connectivity", "5", "GRAY16_LE"},
                            {"op", "h-maxima", "GRAY16_LE"},
                            {"connectivity", "4", "GRAY8"}};
  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
    rig_set(rig, "it", steps[i][0], steps[i][1]);
    g_free(rig_filter(rig, image, U16, DEFAULT_STRIDE));
    fail_unless_equals_string(rig_output_format(rig), steps[i][2]);
  }
}
