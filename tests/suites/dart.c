/* The region of interest, and DART's mask and smoothing. */
#include "tests/oracles/oracles.h"
#include "tests/support/suite.h"
#include "tests/support/vectors.h"

static Grid *run_dart(const Grid *image, const SampleType *type, int padding,
                      const DartCase *dart) {
  const char *border = dart->zero_border ? "zero" : "inside";
  g_autoptr(Rig) rig =
      dart->threshold ? rig_new("scintdartmask radius=%d border=%s connectivity=%d threshold=%d",
                                dart->radius, border, dart->connectivity, dart->threshold)
                      : rig_new("scintdartsmooth radius=%d border=%s weight=%g", dart->radius,
                                border, dart->weight);
  Grid *got = rig_filter(rig, image, type, padding);
  fail_unless_equals_string(rig_output_format(rig), dart->threshold ? U8->format : F32->format);
  return got;
}

static void check_mask(const Vector *vector) {
  const DartCase dart = {vector_int(vector, "Radius"), vector_int(vector, "Connectivity"),
                         vector_int(vector, "Threshold"), .zero_border = true};
  g_autoptr(Grid) got = run_dart(vector->input, vector->type, DEFAULT_STRIDE, &dart);
  g_autoptr(Grid) want = scaled_grid(vector->expected, 255, 0);
  assert_grids_equal(got, want, U8, vector->name);
}

static void check_smoothing(const Vector *vector) {
  const DartCase dart = {vector_int(vector, "Radius"), 8, 0,
                         json_object_get_double_member(vector->parameters, "Intensity"), true};
  g_autoptr(Grid) got = run_dart(vector->input, vector->type, DEFAULT_STRIDE, &dart);
  fail_unless(max_relative_error(got, vector->expected) <= 1e-5, "%s", vector->name);
}

static void check_roi(const Vector *vector) {
  g_autoptr(Rig) rig =
      rig_new("scintroi diameter=%g", json_object_get_double_member(vector->parameters, "Radius"));
  g_autoptr(Grid) got = rig_filter(rig, vector->input, vector->type, DEFAULT_STRIDE);
  assert_grids_equal(got, vector->expected, vector->type, vector->name);
}

TEST(vectors) {
  fail_unless_equals_int(for_each_vector("dart_mask", check_mask), 7);
  fail_unless_equals_int(for_each_vector("dart_smooth", check_smoothing), 2);
  fail_unless_equals_int(for_each_vector("roi_select", check_roi), 3);
}

TEST(random_segmentations_radii_and_borders) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  const int radii[] = {1, 1, 1, 2, 3, 7, 40};
  for (int i = 0; i < 252; i++) {
    const SampleType *type = &sample_types[i % 3];
    g_autoptr(Grid) image = grid_new(1 + i % 67, g_rand_int_range(rand, 1, 25));
    DartCase dart = {radii[i % 7], i % 2 || i / 4 % 2 ? 8 : 4, 0,
                     g_rand_int_range(rand, 0, 9) / 8.0, i % 5 < 2};
    dart.threshold = i % 2 ? 0 : i % 4 ? 1 : g_rand_int_range(rand, 1, 6 * dart.radius);
    for (size_t k = 0; k < grid_count(image); k++)
      image->values[k] = g_rand_int_range(rand, 0, 12)   ? (double)(k % image->width > 20) + 254
                         : type == F32 && dart.threshold ? NAN
                                                         : 3;
    g_autoptr(Grid) got = run_dart(image, type, i % 11 ? TIGHT_STRIDE : 8, &dart);
    g_autoptr(Grid) want = oracle_dart(image, &dart);
    for (size_t k = 0; k < grid_count(image); k++)
      if (!(fabs(got->values[k] - want->values[k]) < 1e-3))
        ck_abort_msg("case %d, pixel %zu: %g, not %g", i, k, got->values[k], want->values[k]);
  }
}

TEST(a_circle_keeps_what_lies_on_it) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  for (int width = 1; width <= 67; width++) {
    const SampleType *type = &sample_types[width % 3];
    g_autoptr(Grid) image = random_grid(rand, type, width, 15);
    g_autoptr(Grid) want = grid_new(width, 15);
    for (int y = 0; y < 15; y++)
      for (int x = 0; x < width; x++)
        AT(want, x, y) =
            (x - width / 2) * (x - width / 2) + (y - 3) * (y - 3) <= 100 ? AT(image, x, y) : 0;
    g_autoptr(Rig) rig = rig_new("scintroi diameter=20 center=%d,3", width / 2);
    g_autoptr(Grid) got = rig_filter(rig, image, type, TIGHT_STRIDE);
    assert_grids_equal(got, want, type, rig->line);
  }
}
