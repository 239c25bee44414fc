/* Device frames to and from an application, whose memory and stream the stand-in supplies. */
#include "tests/standin/surfaces.h"
#include "tests/support/suite.h"

enum { WIDTH = 45, HEIGHT = 13 };

static GstScintWrapper *wrapper_for(const char *format) {
  g_autofree char *text = frame_caps(format, WIDTH, HEIGHT);
  g_autoptr(GstCaps) caps = gst_caps_from_string(text);
  GstScintWrapper *wrapper = gst_scint_wrapper_new(caps, 0, NULL);
  fail_unless(wrapper);
  return wrapper;
}

/* The copy that fills it is only queued. */
static GstBuffer *wrap_floats(GstScintWrapper *wrapper, const float *values) {
  NvBufSurfaceCreateParams wanted = {
      NVBUF_MEM_CUDA_DEVICE, NVBUF_LAYOUT_PITCH, NVBUF_COLOR_FORMAT_RGBA, WIDTH, HEIGHT, 0};
  NvBufSurface *memory = NULL;
  NvBufSurfaceCreate(&memory, 1, &wanted);
  const GstScintDeviceFrame frame = {.data = {memory->surfaceList->dataPtr},
                                     .pitch = {memory->surfaceList->planeParams.pitch[0]},
                                     .stream = standin_stream()};
  standin_queue_copy(frame.stream, frame.data[0], frame.pitch[0], values, WIDTH * sizeof(float),
                     WIDTH * sizeof(float), HEIGHT);
  return gst_scint_wrap(wrapper, &frame, (GDestroyNotify)(void (*)(void))NvBufSurfaceDestroy,
                        memory, NULL);
}

static void to_floats(const Grid *grid, float *values) {
  for (size_t i = 0; i < grid_count(grid); i++)
    values[i] = (float)grid->values[i];
}

TEST(wrapped_memory_reaches_every_kind_of_reader_and_is_given_back) {
  const char *lines[] = {"scintmorph size=1", "scintextrema ! scintconvert",
                         "scintmorph size=1 backend=cpu", "identity"};
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(lines); i++) {
    standin.pitch_excess = i % 2 ? 4 : 0;
    GstScintWrapper *wrapper = wrapper_for(F32->format);
    Rig *rig = rig_new("%s", lines[i / 2]);
    rig_set_caps(rig, F32->format, WIDTH, HEIGHT);
    for (int turn = 0; turn < 12; turn++) {
      g_autoptr(Grid) image = random_grid(rand, F32, WIDTH, HEIGHT);
      float values[WIDTH * HEIGHT];
      to_floats(image, values);
      g_autoptr(GstBuffer) output = rig_process(rig, wrap_floats(wrapper, values));
      g_autoptr(Grid) got = rig_read(rig, output);
      assert_grids_equal(got, image, F32, rig->line);
    }
    fail_unless_equals_uint64(transfer_stat(rig->harness->element, NULL, "uploads"), 0);
    rig_free(rig);
    gst_scint_wrapper_free(wrapper);
    fail_unless_equals_int(standin.live_surfaces, 0);
  }
  standin.pitch_excess = 0;
}

TEST(wrapped_memory_is_never_written_and_outlives_its_wrapper) {
  const float values[WIDTH * HEIGHT] = {7};
  GstScintWrapper *wrapper = wrapper_for(F32->format);
  GstBuffer *wrapped = wrap_floats(wrapper, values);
  gst_scint_wrapper_free(wrapper);
  GstScintDeviceFrame frame;
  fail_if(gst_scint_map_device(wrapped, GST_MAP_WRITE, &frame, NULL));
  GstBuffer *changed = gst_buffer_copy(wrapped);
  gst_buffer_memset(changed, 0, 0xff, 4);
  fail_unless(gst_buffer_memcmp(wrapped, 0, values, sizeof values) == 0);
  gst_buffer_unref(changed);
  gst_buffer_unref(wrapped);
  fail_unless_equals_int(standin.live_surfaces, 0);
}

static void count_call(void *calls) {
  ++*(int *)calls;
}

TEST(a_bad_frame_is_refused_and_given_back) {
  GstScintWrapper *wrapper = wrapper_for("NV12");
  const GstScintDeviceFrame frames[] = {{.data = {wrapper, wrapper}, .pitch = {WIDTH - 1, 64}},
                                        {.data = {wrapper, NULL}, .pitch = {64, 64}}};
  for (int i = 0, calls = 0; i < 2; i++) {
    g_autoptr(GError) error = NULL;
    fail_if(gst_scint_wrap(wrapper, &frames[i], count_call, &calls, &error));
    fail_unless(strstr(error->message, i ? "null pointer" : "pitch of 44") && calls == i + 1);
  }
  gst_scint_wrapper_free(wrapper);
  g_autoptr(GstCaps) vague = gst_caps_new_any();
  fail_if(gst_scint_wrapper_new(vague, 0, NULL));
}

TEST(an_application_reads_and_writes_a_frame_on_the_device) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(2);
  g_autoptr(Grid) image = random_grid(rand, F32, WIDTH, HEIGHT);
  g_autoptr(Grid) other = random_grid(rand, F32, WIDTH, HEIGHT);
  g_autoptr(Rig) rig = rig_new("scintmorph size=1");
  g_autoptr(GstBuffer) output = rig_process_grid(rig, image, F32, DEFAULT_STRIDE);
  float got[WIDTH * HEIGHT] = {}, want[WIDTH * HEIGHT] = {};
  const size_t row = WIDTH * sizeof(float);

  GstScintDeviceFrame frame;
  fail_unless(gst_scint_map_device(output, GST_MAP_READ, &frame, NULL));
  standin_queue_copy(frame.stream, got, row, frame.data[0], frame.pitch[0], row, HEIGHT);
  standin_finish(frame.stream);
  fail_unless(gst_scint_unmap_device(&frame, NULL));
  to_floats(image, want);
  for (size_t i = 0; i < G_N_ELEMENTS(got); i++)
    fail_unless(got[i] == want[i]);
  fail_unless_equals_uint64(transfer_stat(rig->harness->element, NULL, "downloads"), 0);

  g_free(rig_read(rig, output));
  to_floats(other, want);
  fail_unless(gst_scint_map_device(output, GST_MAP_WRITE, &frame, NULL));
  standin_queue_copy(frame.stream, frame.data[0], frame.pitch[0], want, row, row, HEIGHT);
  fail_unless(gst_scint_unmap_device(&frame, NULL));
  g_autoptr(Grid) changed = rig_read(rig, output);
  assert_grids_equal(changed, other, F32, "after a write");
}

TEST(host_frames_have_no_device_pointer) {
  g_autoptr(Grid) image = grid_new(8, 8);
  g_autoptr(Rig) rig = rig_new("scintmorph backend=cpu");
  g_autoptr(GstBuffer) output = rig_process_grid(rig, image, U8, DEFAULT_STRIDE);
  g_autoptr(GError) error = NULL;
  GstScintDeviceFrame frame;
  fail_if(gst_scint_map_device(output, GST_MAP_READ, &frame, &error));
  fail_unless(strstr(error->message, "backend=cuda"));
}
