/* Failures that only the emulator can produce on demand. */
#include "tests/support/subjects.h"
#include "tests/support/suite.h"

const char *suite_lacks(void) {
  return emulator() ? NULL : "the emulator";
}

static void fail_each_in_turn(long *countdown, const char *words) {
  for (const Subject *subject = subjects; subject->element; subject++) {
    g_autoptr(GstElement) pipeline = subject_pipeline(subject);
    g_autofree char *before = subject_checksum(pipeline);
    int reported = 0;
    for (long turn = 1; *countdown == 0; turn++) {
      *countdown = turn;
      g_autofree char *error = pipeline_run(pipeline);
      fail_unless(!error || strstr(error, words), "%s, failure %ld: %s", subject->element, turn,
                  error ? error : "");
      fail_unless(emulator()->live_objects == 0, "%s, failure %ld leaked", subject->element, turn);
      reported += error != NULL;
    }
    *countdown = 0;
    fail_unless(reported > 0, "%s reported no failure", subject->element);
    g_autofree char *after = subject_checksum(pipeline);
    fail_unless_equals_string(after, before);
  }
}

TEST(each_allocation_fails) {
  fail_each_in_turn(&emulator()->allocations_until_failure, "ran out of memory");
}

TEST(each_call_fails) {
  fail_each_in_turn(&emulator()->calls_until_failure, "emulated failure");
}

TEST(steady_state_allocates_nothing) {
  long allocations[2];
  for (int run = 0; run < 2; run++) {
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=%d ! "
                     "video/x-raw,format=GRAY16_LE,width=24,height=16 ! scintmorph op=open "
                     "shape=ellipse size=7 ! scintroi ! scintgeodesic ! scintdartsmooth radius=2 "
                     "! scintextrema upscale=none max-points=9 descriptors=true ! scintpeaks ! "
                     "scintkeep ! scintthreshold ! scintblobs ! scintproject views=2 ! "
                     "scintreconstruct ! scintslice arc=180 views=9 "
                     "! scintoverlay ! scintresults ! fakesink",
                     run ? 80 : 30);
    emulator()->allocations = 0;
    assert_pipeline_runs(pipeline);
    allocations[run] = emulator()->allocations;
  }
  fail_unless_equals_int(allocations[1], allocations[0]);
}

TEST(without_a_gpu_cuda_fails_and_auto_says_so_once) {
  emulator()->devices = 0;
  g_autoptr(GstElement) insisting =
      pipeline_new("videotestsrc ! scintmorph backend=cuda ! fakesink");
  assert_pipeline_fails(insisting, "No GPU can be used");

  g_autoptr(GstElement) pipeline =
      pipeline_new("videotestsrc ! scintmorph backend=auto ! scintmorph backend=auto ! fakesink");
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  fail_unless(gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE) ==
              GST_STATE_CHANGE_SUCCESS);
  assert_message(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_WARNING, "Running on the CPU");
  assert_message(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_WARNING, "no message");
  gst_element_set_state(pipeline, GST_STATE_NULL);
  emulator()->devices = 2;
}

TEST(frames_cross_between_two_gpus) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  g_autoptr(Grid) image = random_grid(rand, U8, 20, 10);
  g_autoptr(Rig) rig = rig_new("scintmorph size=1 device-id=1 ! scintmorph size=1");
  g_autoptr(Grid) got = rig_filter(rig, image, U8, DEFAULT_STRIDE);
  assert_grids_equal(got, image, U8, rig->line);
  fail_unless_equals_uint64(transfer_stat(rig->harness->element, NULL, "uploads"), 2);
}
