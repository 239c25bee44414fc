#include "tests/support/scans.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

static double number(const Vector *vector, const char *name, double otherwise) {
  return json_object_get_double_member_with_default(vector->parameters, name, otherwise);
}

static Grid *inverse_of(Grid *grid) {
  for (size_t i = 0; i < grid_count(grid); i++)
    grid->values[i] = grid->values[i] > 1e-6 ? 1 / grid->values[i] : 0;
  return grid;
}

static Grid *sirt_by_oracle(const Vector *vector, const ScanCase *scan, int width, int height) {
  Grid *slice = grid_new(width, height);
  g_autoptr(Grid) ones = scaled_grid(slice, 0, 1);
  g_autoptr(Grid) all_rays = scaled_grid(vector->input, 0, 1);
  g_autoptr(Grid) by_ray = inverse_of(oracle_project(ones, scan));
  g_autoptr(Grid) by_pixel = inverse_of(oracle_back_project(all_rays, scan, width, height, 1));
  for (int iteration = vector_int(vector, "iterations"); iteration > 0; iteration--) {
    g_autoptr(Grid) rest = oracle_project(slice, scan);
    for (size_t i = 0; i < grid_count(rest); i++)
      rest->values[i] = (vector->input->values[i] - rest->values[i]) * by_ray->values[i];
    g_autoptr(Grid) step = oracle_back_project(rest, scan, width, height, 1);
    for (size_t i = 0; i < grid_count(slice); i++)
      slice->values[i] = fmin(fmax(slice->values[i] + number(vector, "relaxation", 1) *
                                                          by_pixel->values[i] * step->values[i],
                                   number(vector, "min", -INFINITY)),
                              number(vector, "max", INFINITY));
  }
  return slice;
}

/* The vectors are by the transposed projector, and the oracles by our back projector. */
static void check_vector(const Vector *vector) {
  g_autoptr(Grid) vectors = vector_array(vector, "vectors");
  const char *filter =
      json_object_get_string_member_with_default(vector->parameters, "filter", NULL);
  const int width = vector_int(vector, "width"), height = vector_int(vector, "height");
  const double side = number(vector, "pixel_size", 1);
  const ScanCase scan = {vectors, strstr(vector->name, "fan"), vector_int(vector, "bins"),
                         .supersampling = 1, .voxel = {side, side}};
  g_autofree char *path = vectors_file(vectors);
  g_autoptr(Rig) rig =
      rig_new("scintreconstruct method=%s filter=%s cutoff=%g iterations=%g relaxation=%g min=%g "
              "max=%g beam=%d pixel-size=%g slice-width=%d slice-height=%d vectors-location=%s",
              filter ? "fbp" : "sirt", filter ? filter : "hann", number(vector, "cutoff", 1),
              number(vector, "iterations", 0), number(vector, "relaxation", 1),
              number(vector, "min", -INFINITY), number(vector, "max", -INFINITY), scan.divergent,
              side, width, height, path);
  g_autoptr(Grid) got = rig_filter(rig, vector->input, vector->type, TIGHT_STRIDE);
  g_remove(path);
  fail_unless(rms_relative_error(got, vector->expected) < 0.05, "%s: %g", vector->name,
              rms_relative_error(got, vector->expected));
  if (filter && !g_str_equal(filter, "ram-lak"))
    return;
  g_autoptr(Grid) filtered = oracle_ramp_filter(vector->input);
  g_autoptr(Grid) weighed = scaled_grid(filtered, G_PI / filtered->height / (side * side), 0);
  g_autoptr(Grid) want = filter ? oracle_back_project(weighed, &scan, width, height, 0)
                                : sirt_by_oracle(vector, &scan, width, height);
  fail_unless(max_relative_error(got, want) < 1e-4, "%s: %g from the oracle", vector->name,
              max_relative_error(got, want));
}

TEST(vectors) {
  fail_unless_equals_int(for_each_vector("fbp2d", check_vector), 7);
  fail_unless_equals_int(for_each_vector("sirt2d", check_vector), 5);
}

static Grid *disc(int width, int height, double x0, double y0, double radius) {
  Grid *image = grid_new(width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      AT(image, x, y) = CLAMP(radius + 0.5 - hypot(x - x0, y - y0), 0, 1);
  return image;
}

/* The geometry comes only through the caps. */
TEST(a_disc_keeps_its_value_and_place_in_any_scan) {
  g_autoptr(GString) uneven = g_string_new("angles=0");
  for (int v = 1; v < 150; v++)
    g_string_append_printf(uneven, ",%g", 180 * pow(v / 150.0, 1.5));
  const char *scans[] = {
      "views=90",
      "views=135 arc=270",
      "views=181 arc=-360 axis=50.3",
      uneven->str,
      "views=90 pixel-size=0.5 bin-size=0.3 center=2,1",
      "views=180 arc=360 beam=fan source-distance=110 detector-distance=50 detector-offset=4",
      "views=130 arc=260 start-angle=200 beam=fan source-distance=110"};
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autoptr(Grid) image = disc(64 + (int)i % 2, 57, 37, 25, 18);
    g_autoptr(Rig) rig = rig_new("scintproject %s ! queue ! scintreconstruct", scans[i]);
    rig_set_caps(rig, F32->format, image->width, image->height);
    g_autoptr(GstBuffer) output =
        gst_harness_push_and_pull(rig->harness, frame_from_grid(image, F32, DEFAULT_STRIDE));
    g_autoptr(Grid) slice = rig_read(rig, output);
    double worst = 0;
    for (int y = 15; y <= 35; y++)
      for (int x = 27; x <= 47; x++)
        worst = fmax(worst, fabs(AT(slice, x, y) - 1));
    fail_unless(worst < 0.025 && rms_relative_error(slice, image) < 0.08, "%.70s: %g, %g", scans[i],
                worst, rms_relative_error(slice, image));
  }
}

static int mislabelled(const char *settings, const Grid *phantom) {
  g_autoptr(Rig) rig = rig_new("scintproject views=10 ! scintreconstruct %s", settings);
  g_autoptr(Grid) slice = rig_filter(rig, phantom, F32, DEFAULT_STRIDE);
  int wrong = 0;
  for (size_t i = 0; i < grid_count(phantom); i++)
    wrong += (slice->values[i] > 0.5) != phantom->values[i];
  return wrong;
}

TEST(dart_beats_sirt_from_ten_views) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(Grid) phantom = grid_new(96, 96);
  for (int i = 0; i < 26; i++) {
    g_autoptr(Grid) part =
        i ? disc(96, 96, g_rand_double_range(rand, 18, 78), g_rand_double_range(rand, 18, 78),
                 g_rand_double_range(rand, 2.5, 6))
          : disc(96, 96, 47.5, 47.5, 42);
    for (size_t k = 0; k < grid_count(part); k++)
      phantom->values[k] = part->values[k] > 0.5 ? i == 0 : phantom->values[k];
  }
  const int by_sirt = mislabelled("method=sirt min=0 iterations=200", phantom),
            by_dart = mislabelled("method=dart levels=1,0", phantom);
  fail_unless(by_sirt > 50 && by_dart < by_sirt / 5, "%d against SIRT's %d", by_dart, by_sirt);
}

TEST(a_ray_that_is_not_finite_leaves_the_slice_finite) {
  g_autoptr(Grid) sinogram = grid_new(9, 4);
  g_autoptr(Grid) zeros = grid_new(9, 9);
  AT(sinogram, 4, 1) = NAN;
  AT(sinogram, 2, 2) = INFINITY;
  g_autoptr(Rig) rig = rig_new("scintreconstruct arc=180");
  g_autoptr(Grid) slice = rig_filter(rig, sinogram, F32, TIGHT_STRIDE);
  assert_grids_equal(slice, zeros, F32, "the slice");
}

TEST(bad_settings) {
  const char *cases[][2] = {{"", "Set arc"},
                            {"angles=0,1,2", "3 angles or vectors for a sinogram of 24"},
                            {"arc=180 bins=5", "has 32 bins"},
                            {"arc=180 method=dart", "Set levels"},
                            {"arc=180 min=1 max=0", "below min"},
                            {"arc=180 beam=fan source-distance=90", "this fan needs 200"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc ! video/x-raw,format=GRAY8,width=32,height=24 ! "
                     "scintreconstruct %s ! fakesink",
                     cases[i][0]);
    assert_pipeline_fails(pipeline, cases[i][1]);
  }
}
