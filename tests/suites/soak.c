/* Long and crowded runs give a single run's results, in flat memory. They are short and small
 * unless SCINT_SOAK_FRAMES gives a length, such as 1000000. */
#include <gst/app/app.h>
#include <sys/resource.h>

#include "tests/support/suite.h"

constexpr int SCENES = 7; /* shares no factor with the numbers of lanes and of pooled frames */
constexpr guint QUEUED = 4;
#define INSPECT                                                                                    \
  "scintkeep ! scintmorph op=tophat shape=ellipse size=15 ! scintthreshold ! scintblobs"

typedef struct {
  GstBuffer *scenes[SCENES];
  char *records[SCENES]; /* of a single run, from after the frame's number */
  int width, height;
} Script;

typedef struct {
  size_t heap, device, resident;
} Usage;

typedef struct {
  Script *script;
  GstElement *pipeline;
  guint frames, received, wrong;
  _Atomic guint sent;
  Usage early, late;
} Run;

static guint soak_frames(void) {
  const char *text = g_getenv("SCINT_SOAK_FRAMES");
  return text ? (guint)g_ascii_strtoull(text, NULL, 10) : 0;
}

static Usage usage_of(GstElement *pipeline) {
  struct rusage process;
  getrusage(RUSAGE_SELF, &process);
  return (Usage){heap_in_use(), transfer_stat(pipeline, NULL, "device-bytes"),
                 (size_t)process.ru_maxrss << 10};
}

static void send_frame(GstAppSrc *source, guint, void *data) {
  Run *run = data;
  if (run->sent == run->frames)
    gst_app_src_end_of_stream(source);
  else
    gst_app_src_push_buffer(source, gst_buffer_copy(run->script->scenes[run->sent++ % SCENES]));
}

static GstFlowReturn receive_record(GstAppSink *sink, void *data) {
  Run *run = data;
  /* Lets the queue fill at the start, so that lanes and pools grow then, and not at some later
   * hitch. */
  while (run->received == 0 && run->sent < QUEUED + 2)
    g_usleep(1000);
  g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
  GstMapInfo map;
  gst_buffer_map(gst_sample_get_buffer(sample), &map, GST_MAP_READ);
  g_autofree char *line = g_strndup((const char *)map.data, map.size);
  gst_buffer_unmap(gst_sample_get_buffer(sample), &map);
  char **want = &run->script->records[run->received++ % SCENES];
  const char *got = strstr(line, "\"width\"");
  if (!*want)
    *want = g_strdup(got);
  run->wrong += !g_str_equal(got, *want);
  if (run->received == run->frames / 4)
    run->early = usage_of(run->pipeline);
  if (run->received == run->frames)
    run->late = usage_of(run->pipeline);
  return GST_FLOW_OK;
}

static void prepare(Run *run, Script *script, const char *elements, guint frames) {
  g_autofree char *caps = frame_caps(U16->format, script->width, script->height);
  *run = (Run){.script = script, .frames = frames};
  run->pipeline = pipeline_new("appsrc name=source format=time caps=\"%s\" ! %s ! queue "
                               "max-size-buffers=%u ! scintresults ! appsink name=sink sync=false",
                               caps, elements, QUEUED);
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(run->pipeline), "source");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(run->pipeline), "sink");
  gst_app_src_set_callbacks(GST_APP_SRC(source), &(GstAppSrcCallbacks){.need_data = send_frame},
                            run, NULL);
  gst_app_sink_set_callbacks(GST_APP_SINK(sink),
                             &(GstAppSinkCallbacks){.new_sample = receive_record}, run, NULL);
}

static void finish(Run *run) {
  g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(run->pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless_equals_int(GST_MESSAGE_TYPE(message), GST_MESSAGE_EOS);
  gst_element_set_state(run->pipeline, GST_STATE_NULL);
  gst_clear_object(&run->pipeline);
  fail_unless_equals_int(run->received, run->frames);
  fail_unless_equals_int(run->wrong, 0);
}

static void play(Run *runs, int count) {
  for (int i = 0; i < count; i++)
    gst_element_set_state(runs[i].pipeline, GST_STATE_PLAYING);
  for (int i = 0; i < count; i++)
    finish(&runs[i]);
}

static Script script_for(const char *elements, int width, int height) {
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  Script script = {.width = width, .height = height};
  for (int i = 0; i < SCENES; i++) {
    g_autoptr(Grid) scene = noise_grid(rand, width, height, 2000, 20);
    for (int spot = 0; spot <= i + width / 20; spot++)
      add_spot(scene, g_rand_double(rand) * width, g_rand_double(rand) * height, 1500, 2);
    script.scenes[i] = frame_from_grid(scene, U16, DEFAULT_STRIDE);
  }
  Run single;
  prepare(&single, &script, elements, SCENES);
  play(&single, 1);
  fail_if(g_str_equal(script.records[0], script.records[1]));
  return script;
}

static void script_clear(Script *script) {
  for (int i = 0; i < SCENES; i++) {
    gst_buffer_unref(script->scenes[i]);
    g_free(script->records[i]);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

static void report(const Run *run, int pipelines) {
  g_print("%d x %u frames. MB after a quarter, and at the end: device %.2f, %.2f; heap %.2f, %.2f; "
          "resident %.1f, %.1f\n",
          pipelines, run->frames, run->early.device / 1e6, run->late.device / 1e6,
          run->early.heap / 1e6, run->late.heap / 1e6, run->early.resident / 1e6,
          run->late.resident / 1e6);
}

/* A lane is added only when the others are busy, which on a GPU may first happen late. So like runs
 * are held to the most that any had early on, and short ones to every lane. */
static void assert_device_memory_is_flat(const Run *runs, size_t count) {
  size_t early = 0, late = 0;
  for (size_t i = 0; i < count; i++) {
    early = MAX(early, runs[i].early.device);
    late = MAX(late, runs[i].late.device);
  }
  g_print("The most device MB in a pipeline: %.2f, %.2f\n", early / 1e6, late / 1e6);
  fail_unless(late <= (soak_frames() ? early + early / 4 : 3 * early),
              "device memory grew from %zu to %zu", early, late);
}

TEST(a_long_run) {
  g_auto(Script) script = script_for(INSPECT, soak_frames() ? 320 : 40, soak_frames() ? 240 : 30);
  Run run;
  prepare(&run, &script, INSPECT, MAX(soak_frames(), 400));
  play(&run, 1);
  report(&run, 1);
  assert_device_memory_is_flat(&run, 1);
  /* Less than half of what keeping the smallest frames would take. */
  fail_unless(run.late.heap < run.early.heap + MIN(400L * run.frames, 4 << 20),
              "the heap grew from %zu to %zu", run.early.heap, run.late.heap);
}

TEST(sixteen_pipelines_at_once) {
  const char *elements = "scintpeaks ! scintextrema upscale=none descriptors=true ! " INSPECT;
  g_auto(Script) script =
      script_for(elements, soak_frames() ? 1920 : 40, soak_frames() ? 1080 : 30);
  Run runs[16];
  for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
    prepare(&runs[i], &script, elements, MAX(soak_frames() / 1000, 8));
  play(runs, G_N_ELEMENTS(runs));
  report(&runs[0], G_N_ELEMENTS(runs));
  if (soak_frames())
    assert_device_memory_is_flat(runs, G_N_ELEMENTS(runs));
}
