#include <locale.h>

#include "tests/support/suite.h"

#define DECIMAL_COMMA "de_DE.UTF-8"

const char *suite_lacks(void) {
  const bool present = setlocale(LC_NUMERIC, DECIMAL_COMMA);
  return setlocale(LC_NUMERIC, "C") && present ? NULL : "the locale " DECIMAL_COMMA;
}

static GstBuffer *run_in(const char *locale, const char *format) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(Grid) scene = blob_scene(rand, 60, 50);
  fail_unless(setlocale(LC_NUMERIC, locale));
  g_autoptr(Rig) rig = rig_new(
      "scintextrema sigma=1.5 low=0.5 ! scintpeaks sigma=0.5 ! scintproject angles=\"0.5,22.25\" ! "
      "scintconvert ! video/x-raw,format=GRAY8 ! scintthreshold sigma=0.5 ! scintblobs ! "
      "scintresults format=%s",
      format);
  return rig_process_grid(rig, scene, U8, DEFAULT_STRIDE);
}

TEST(a_decimal_comma_changes_nothing) {
  for (int csv = 0; csv < 2; csv++) {
    g_autoptr(GstBuffer) german = run_in(DECIMAL_COMMA, csv ? "csv" : "jsonl");
    g_autoptr(GstBuffer) plain = run_in("C", csv ? "csv" : "jsonl");
    assert_buffers_equal(german, plain);
  }
}
