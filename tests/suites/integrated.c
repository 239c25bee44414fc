/* The route for GPUs that share the host's memory, forced on whichever there is. */
#include "tests/support/suite.h"

__attribute__((constructor)) static void force_the_route(void) {
  g_setenv("SCINT_SHARED_MEMORY", "1", true);
}

TEST(needless_copies_are_left_out) {
  const struct {
    const char *elements;
    int width;
    guint64 uploads, most_downloads;
  } cases[] = {{"scintconvert ! video/x-raw,format=GRAY_F32LE", 64, 0, 2},
               {"scintproject views=3 bins=64", 64, 0, 2},
               {"scintextrema upscale=none", 64, 0, 0},
               {"scintmorph", 64, 10, 2},
               {"scintextrema upscale=none", 68, 10, 0}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=10 ! video/x-raw,format=GRAY8,width=%d,height=16 ! "
                     "%s ! filesink buffer-mode=unbuffered location=/dev/null",
                     cases[i].width, cases[i].elements);
    assert_pipeline_runs(pipeline);
    fail_unless_equals_uint64(transfer_stat(pipeline, NULL, "uploads"), cases[i].uploads);
    fail_unless(transfer_stat(pipeline, NULL, "downloads") <= cases[i].most_downloads, "%s",
                cases[i].elements);
  }
}

/* Frames are read late, early or never, so blocks are recycled in every state. */
TEST(every_frame_is_right_whoever_reads_it) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  const char *readers[] = {"scintmorph size=3", "scintproject views=2 bins=32", "scintconvert"};
  for (size_t r = 0; r < G_N_ELEMENTS(readers); r++) {
    g_autoptr(Rig) first = rig_new("scintconvert ! capsfilter caps=video/x-raw,format=GRAY_F32LE");
    g_autoptr(Rig) second = rig_new("%s", readers[r]);
    g_autoptr(Rig) reference = rig_new("%s backend=cpu", readers[r]);
    rig_set_caps(second, F32->format, 32, 8);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 80; i++) {
      g_autoptr(Grid) image = random_grid(rand, U8, 32, 8);
      GstBuffer *middle = rig_process_grid(first, image, U8, DEFAULT_STRIDE);
      g_ptr_array_add(outputs, rig_process(second, gst_buffer_ref(middle)));
      g_ptr_array_add(wanted, rig_filter(reference, image, F32, DEFAULT_STRIDE));
      if (g_rand_boolean(rand)) {
        g_autoptr(Grid) seen = rig_read(first, middle);
        assert_grids_equal(seen, image, F32, "between the two");
      }
      gst_buffer_unref(middle);
      while (outputs->len && g_rand_int_range(rand, 0, 20) < (i % 16 ? 5 : 20)) {
        g_autoptr(Grid) got = rig_read(second, outputs->pdata[0]);
        fail_unless(max_relative_error(got, wanted->pdata[0]) < 1e-5, "%s, frame %d", readers[r],
                    i);
        g_ptr_array_remove_index(outputs, 0);
        g_ptr_array_remove_index(wanted, 0);
      }
    }
  }
}
