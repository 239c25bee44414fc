/* With little memory, what is past a limit is refused by name, and what is within the limits but
 * too large ends in an error. */
#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "tests/support/subjects.h"
#include "tests/support/suite.h"

const char *suite_lacks(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return "a build without a sanitizer";
#else
  constexpr rlim_t MEMORY_CAP = 600 << 20;
  omp_set_num_threads(2); /* their stacks count */
  struct rlimit limit = {MEMORY_CAP, MEMORY_CAP};
  setrlimit(RLIMIT_DATA, &limit);
  g_autofree void *too_much = g_try_malloc(MEMORY_CAP);
  return too_much ? "a memory cap that is enforced" : NULL;
#endif
}

#define SOURCE "videotestsrc num-buffers=2 ! video/x-raw,format=GRAY8,width=128,height=96 !"

TEST(settings_past_a_limit) {
  const char *cases[][2] = {{"scintmorph mask-width=256", "255"},
                            {"scintproject views=32769", "32768"},
                            {"scintproject bins=32769", "32768"},
                            {"scintproject bin-size=1e-4", "32768"},
                            {"scintproject angles-location=/dev/zero", "not a file"},
                            {"scintproject3d slices=32769", "32768"},
                            {"scintproject3d slices=2 rows=32769", "32768"},
                            {"scintreconstruct arc=180 slice-width=32769", "32768"},
                            {"scintslice arc=180 views=9 slice-height=32769", "32768"},
                            {"scintextrema max-points=4194305", "4194304"},
                            {"scintpeaks max-points=4194305", "4194304"},
                            {"scintblobs max-blobs=4194305", "4194304"}};
  assert_each_fails(SOURCE, cases, G_N_ELEMENTS(cases));
}

TEST(settings_that_need_too_much_memory) {
  const char *cases[][2] = {
      {"scintproject views=32768 bins=32768", "memory"},
      {"scintproject views=32768 bins=32768 bin-size=0.002 supersampling=8", "memory"},
      {"scintproject views=32768 bins=32768 method=fourier", "memory"},
      {"scintproject3d slices=32768 views=1", "memory"},
      {"scintproject3d slices=2 views=32768 bins=32768 rows=32768", "memory"},
      {"scintreconstruct arc=180 slice-width=32768", "memory"},
      {"scintreconstruct arc=180 slice-width=32768 method=dart levels=0,1", "memory"},
      {"scintslice arc=180 views=9 slice-width=8000", "memory"}};
  assert_each_fails(SOURCE, cases, G_N_ELEMENTS(cases));
}

TEST(the_largest_frame_needs_too_much_memory) {
  const size_t bytes = 2L * 32768 * 32768;
  void *zeros = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fail_if(zeros == MAP_FAILED);
  for (const Subject *subject = subjects; subject->element; subject++) {
    /* On the CPU, a sinogram needs only one row. */
    if (*subject->before || strchr(subject->element, '@') ||
        (strstr(subject->element, "sinogram") && !on_gpu()))
      continue;
    g_autoptr(Rig) rig = rig_new("%s %s", subject->element,
                                 strstr(subject->element, "scintproject") ? "bins=9"
                                 : strstr(subject->element, "scintslice") ? "views=9 planes=z"
                                 : strstr(subject->element, "sinogram")   ? "views=9"
                                                                          : "");
    GstBuffer *frame =
        gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, zeros, bytes, 0, bytes, NULL, NULL);
    GST_BUFFER_OFFSET(frame) = 0;
    GST_BUFFER_OFFSET_END(frame) = 1;
    rig_set_caps(rig, "GRAY16_LE", 32768, 32768);
    rig_assert_refuses(rig, frame,
                       strstr(subject->element, "fourier") ? "at most 16384" : "memory");
  }
  munmap(zeros, bytes);
}
