#include "tests/support/scans.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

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
      slice->values[i] = fmin(fmax(slice->values[i] + vector_number(vector, "relaxation", 1) *
                                                          by_pixel->values[i] * step->values[i],
                                   vector_number(vector, "min", -INFINITY)),
                              vector_number(vector, "max", INFINITY));
  }
  return slice;
}

static ScratchFile *tiff_file(const Grid *image) {
  ScratchFile *path = scratch_file("", 0);
  g_autofree char *line = g_strdup_printf("scinttiffsink location=%s", path);
  GstHarness *harness = gst_harness_new_parse(line);
  g_autofree char *caps = frame_caps(F32->format, image->width, image->height);
  gst_harness_set_src_caps_str(harness, caps);
  fail_unless_equals_int(gst_harness_push(harness, frame_from_grid(image, F32, TIGHT_STRIDE)),
                         GST_FLOW_OK);
  gst_harness_teardown(harness);
  return path;
}

static ScanCase scan_of(const Vector *vector, const Grid *vectors) {
  const double side = vector_number(vector, "pixel_size", 1);
  return (ScanCase){vectors, strstr(vector->name, "fan"), vector_int(vector, "bins"),
                    .supersampling = 1, .voxel = {side, side}};
}

static const char *filter_of(const Vector *vector) {
  return json_object_get_string_member_with_default(vector->parameters, "filter", NULL);
}

static Grid *reconstruct(const Vector *vector, const ScanCase *scan, const Grid *sinogram,
                         const char *settings) {
  const char *filter = filter_of(vector);
  g_autoptr(ScratchFile) path = vectors_file(scan->vectors);
  g_autoptr(Rig) rig =
      rig_new("scintreconstruct method=%s filter=%s cutoff=%g iterations=%g relaxation=%g min=%g "
              "max=%g beam=%d pixel-size=%g slice-width=%d slice-height=%d vectors-location=%s %s",
              filter ? "fbp" : "sirt", filter ? filter : "hann", vector_number(vector, "cutoff", 1),
              vector_number(vector, "iterations", 0), vector_number(vector, "relaxation", 1),
              vector_number(vector, "min", -INFINITY), vector_number(vector, "max", -INFINITY),
              scan->divergent, scan->voxel[0], vector->expected->width, vector->expected->height,
              path, settings);
  return rig_filter(rig, sinogram, F32, TIGHT_STRIDE);
}

/* The vector's sinogram has had the share of the fixed pixels taken out, which we do ourselves. */
static Grid *reconstruct_masked(const Vector *vector, const ScanCase *scan) {
  g_autoptr(Grid) mask = vector_array(vector, "mask"), start = vector_array(vector, "start"),
                  fixed = grid_copy(start);
  for (size_t i = 0; i < grid_count(fixed); i++)
    fixed->values[i] *= !mask->values[i];
  g_autoptr(Grid) sinogram = oracle_project(fixed, scan);
  for (size_t i = 0; i < grid_count(sinogram); i++)
    sinogram->values[i] += vector->input->values[i];
  g_autoptr(ScratchFile) mask_path = vectors_file(mask), start_path = tiff_file(start);
  g_autofree char *settings =
      g_strdup_printf("transposed=true mask-location=%s start-location=%s", mask_path, start_path);
  return reconstruct(vector, scan, sinogram, settings);
}

/* The vectors are by the transposed projector, which a fan does not have. */
static void check_vector(const Vector *vector) {
  g_autoptr(Grid) vectors = vector_array(vector, "vectors");
  const ScanCase scan = scan_of(vector, vectors);
  g_autoptr(Grid) got =
      strstr(vector->name, "masked")
          ? reconstruct_masked(vector, &scan)
          : reconstruct(vector, &scan, vector->input, scan.divergent ? "" : "transposed=true");
  const double error =
      (scan.divergent ? rms_relative_error : max_relative_error)(got, vector->expected);
  fail_unless(
      error < (scan.divergent ? 0.05 : json_object_get_double_member(vector->tolerance, "value")),
      "%s: %g", vector->name, error);
}

static void check_against_oracle(const Vector *vector) {
  const char *filter = filter_of(vector);
  if ((filter && !g_str_equal(filter, "ram-lak")) || strstr(vector->name, "masked"))
    return;
  g_autoptr(Grid) vectors = vector_array(vector, "vectors");
  const ScanCase scan = scan_of(vector, vectors);
  const int width = vector->expected->width, height = vector->expected->height;
  g_autoptr(Grid) got = reconstruct(vector, &scan, vector->input, "");
  g_autoptr(Grid) want = filter ? oracle_fbp(vector->input, &scan, width, height)
                                : sirt_by_oracle(vector, &scan, width, height);
  fail_unless(max_relative_error(got, want) < 1e-4, "%s: %g", vector->name,
              max_relative_error(got, want));
}

TEST(vectors) {
  fail_unless_equals_int(for_each_vector("fbp2d", check_vector), 7);
  fail_unless_equals_int(for_each_vector("sirt2d", check_vector), 6);
}

TEST(the_usual_back_projector_agrees_with_its_oracle) {
  fail_unless_equals_int(for_each_vector("fbp2d", check_against_oracle), 7);
  fail_unless_equals_int(for_each_vector("sirt2d", check_against_oracle), 6);
}

/* Large and small tiles, bins too fine for either, and slices that reach past the detector. */
TEST(any_size_and_bin_agrees_with_the_oracle) {
  const struct {
    int width, height, bins, views;
    double bin_size;
  } cases[] = {{1, 1, 1, 1, 1},
               {67, 33, 3, 17, 1},
               {801, 767, 700, 18, 1},
               {97, 65, 219, 33, 0.5},
               {40, 70, 300, 5, 0.3}};
  g_autoptr(GRand) rand = g_rand_new_with_seed(3);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Grid) degrees = grid_new(cases[i].views, 1),
                    sinogram = random_grid(rand, U8, cases[i].bins, cases[i].views);
    for (int v = 0; v < degrees->width; v++)
      degrees->values[v] = 180.0 * v / degrees->width;
    g_autoptr(Grid) vectors = circle_vectors(&(Circle){2, .bin_size = cases[i].bin_size}, degrees);
    g_autoptr(Grid) want = oracle_fbp(sinogram, &(ScanCase){vectors, .voxel = {1, 1}},
                                      cases[i].width, cases[i].height);
    g_autoptr(Rig) rig =
        rig_new("scintreconstruct arc=180 bin-size=%g slice-width=%d slice-height=%d",
                cases[i].bin_size, cases[i].width, cases[i].height);
    g_autoptr(Grid) got = rig_filter(rig, sinogram, U8, 3);
    fail_unless(max_relative_error(got, want) < 1e-4, "case %zu: %g", i,
                max_relative_error(got, want));
  }
}

/* They take different kernels. */
TEST(the_middle_of_a_large_slice_is_a_small_one) {
  const char *scans[] = {"arc=360 beam=fan source-distance=900", "arc=180 transposed=true",
                         "arc=180 bin-size=0.3 pixel-size=1"};
  g_autoptr(GRand) rand = g_rand_new_with_seed(4);
  g_autoptr(Grid) sinogram = random_grid(rand, U8, 150, 12);
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autoptr(Rig) large = rig_new("scintreconstruct %s slice-width=801", scans[i]),
                   small = rig_new("scintreconstruct %s slice-width=61", scans[i]);
    g_autoptr(Grid) whole = rig_filter(large, sinogram, U8, DEFAULT_STRIDE),
                    want = rig_filter(small, sinogram, U8, DEFAULT_STRIDE), got = grid_new(61, 61);
    for (int y = 0; y < 61; y++)
      memcpy(&AT(got, 0, y), &AT(whole, 370, 370 + y), 61 * sizeof(double));
    fail_unless(max_relative_error(got, want) < 1e-5, "%s", scans[i]);
  }
}

/* The geometry comes only through the caps. */
TEST(a_disc_keeps_its_value_and_place_in_any_scan) {
  g_autoptr(GString) uneven = g_string_new("angles=0");
  for (int v = 1; v < 150; v++)
    g_string_append_printf(uneven, ",%g", 180 * pow(v / 150.0, 1.5));
  g_autoptr(GString) clustered = g_string_new("angles=0"), two_rates = g_string_new("angles=0");
  for (int v = 1; v < 480; v++) {
    g_string_append_printf(clustered, ",%d.00%d", v / 8 * 3, v % 8);
    g_string_append_printf(two_rates, ",%g", v < 400 ? v * 0.05 : 20 + (v - 400) * 2);
  }
  g_autoptr(GString) holed = g_string_new("bins=46 axis=10 angles=0");
  for (int v = 8; v < 1440; v++)
    g_string_append_printf(holed, ",%g", v * 0.25);
  const char *scans[] = {
      "views=90", clustered->str, two_rates->str, "views=135 arc=270",
      "views=181 arc=-360 axis=50.3", uneven->str,
      "views=90 pixel-size=0.5 bin-size=0.3 center=2,1",
      "views=180 arc=360 beam=fan source-distance=110 detector-distance=50 detector-offset=4",
      /* The disc overhangs the detector's nearer edge, on either side. */
      "views=180 arc=360 bins=42 axis=6.3", "views=181 arc=-360 bins=42 axis=39",
      "views=180 arc=360 bins=60 axis=20", holed->str,
      "views=180 arc=360 beam=fan source-distance=110 detector-distance=50 bins=44 axis=36.5",
      "views=180 arc=360 beam=fan source-distance=80 bins=50 detector-offset=20",
      "views=130 arc=260 start-angle=200 beam=fan source-distance=110"};
  for (size_t i = 0; i < G_N_ELEMENTS(scans); i++) {
    g_autoptr(Grid) image = disc_image(64 + (int)i % 2, 57, 37, 25, 18);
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

static double reported_axis(GstBus *bus) {
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_INFO);
  const GstStructure *details = NULL;
  double axis = NAN;
  fail_unless(message, "no axis was reported");
  gst_message_parse_info_details(message, &details);
  gst_structure_get_double(details, "axis", &axis);
  return axis;
}

TEST(the_axis_is_found_and_gives_the_same_slice_when_fed_back) {
  const struct {
    const char *scan;
    int bins;
    double axis;
  } cases[] = {{"arc=180", 64, 31.5},
               {"arc=180", 65, 32},
               {"arc=180 start-angle=70", 100, 57.3},
               {"arc=-270", 100, 40.8},
               {"arc=180 start-angle=-90", 90, 47},
               {"arc=400 beam=fan source-distance=150", 100, 52},
               {"arc=360", 60, 14.25},
               {"arc=360 beam=fan source-distance=150", 100, 44.6}};
  g_autoptr(Grid) image = disc_image(64, 64, 40, 25, 12), other = disc_image(64, 64, 22, 36, 6);
  for (size_t i = 0; i < grid_count(image); i++)
    image->values[i] += 2 * other->values[i];
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) scanner = rig_new("scintproject views=120 %s bins=%d axis=%g", cases[i].scan,
                                     cases[i].bins, cases[i].axis);
    g_autoptr(Grid) sinogram = rig_filter(scanner, image, F32, DEFAULT_STRIDE);
    for (int v = 0; v < sinogram->height; v++)
      AT(sinogram, 3, v) = 900; /* a dead pixel */
    g_autoptr(Rig) finder = rig_new("scintreconstruct %s find-axis=true", cases[i].scan);
    g_autoptr(Grid) found = rig_filter(finder, sinogram, F32, DEFAULT_STRIDE);
    const double axis = reported_axis(finder->bus);
    fail_unless(fabs(axis - cases[i].axis) < 0.15, "%s: %g for %g", cases[i].scan, axis,
                cases[i].axis);
    g_autoptr(Rig) told = rig_new("scintreconstruct %s axis=%.2f", cases[i].scan, axis);
    g_autoptr(Grid) again = rig_filter(told, sinogram, F32, DEFAULT_STRIDE);
    assert_grids_equal(again, found, F32, cases[i].scan);
  }
}

TEST(a_blank_sinogram_leaves_the_axis_alone_and_says_so) {
  g_autoptr(Grid) blank = grid_new(30, 90);
  g_autoptr(Rig) rig = rig_new("scintreconstruct arc=180 find-axis=true");
  gst_buffer_unref(rig_process_grid(rig, blank, F32, DEFAULT_STRIDE));
  assert_message(rig->bus, GST_MESSAGE_WARNING | GST_MESSAGE_INFO, "found no axis");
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
        i ? disc_image(96, 96, g_rand_double_range(rand, 18, 78), g_rand_double_range(rand, 18, 78),
                       g_rand_double_range(rand, 2.5, 6))
          : disc_image(96, 96, 47.5, 47.5, 42);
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
  const char *cases[][2] = {
      {"", "Set arc"},
      {"angles=0,1,2", "3 angles or vectors for a sinogram of 24"},
      {"arc=180 bins=5", "has 32 bins"},
      {"arc=180 method=dart", "Set levels"},
      {"arc=180 min=1 max=0", "below min"},
      {"arc=3.14", "radians"},
      {"arc=90 find-axis=true", "face each other"},
      {"arc=180 start-location=x.tif", "for SIRT"},
      {"arc=180 method=sirt start-location=missing.tif", "start-location missing.tif"},
      {"arc=360 beam=fan source-distance=90 transposed=true", "for parallel beams"},
      {"arc=180 beam=fan source-distance=90", "this fan needs 200"}};
  assert_each_fails("videotestsrc ! video/x-raw,format=GRAY8,width=32,height=24 ! "
                    "scintreconstruct",
                    cases, G_N_ELEMENTS(cases));
}
