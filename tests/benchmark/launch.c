#include "tests/benchmark/launch.h"

#include "tests/support/scratch.h"

constexpr int RUN_MICROSECONDS = 50000;

typedef struct {
  double whole, playing; /* microseconds */
} Times;

static Times launch(const char *line) {
  g_autofree char *output = NULL, *errors = NULL;
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
  g_auto(GStrv) words = g_strsplit(line, " ", 0);
  int status = 0;
  const gint64 start = g_get_monotonic_time();
  if (!g_spawn_sync(NULL, words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &errors,
                    &status, NULL) ||
      status)
    g_error("%s: %s", line, errors);
  const double whole = (double)(g_get_monotonic_time() - start);
  g_auto(GStrv) clock = g_regex_split_simple("ended after 0:(\\d+):([\\d.]+)", output, 0, 0);
  return (Times){whole,
                 1e6 * (60 * g_ascii_strtod(clock[1], NULL) + g_ascii_strtod(clock[2], NULL))};
}

Timing time_gst_launch(const char *elements, GstBuffer *frame, const char *caps, Origin origin,
                       double guess) {
  GstMapInfo map;
  gst_buffer_map(frame, &map, GST_MAP_READ);
  g_autoptr(ScratchFile) path = scratch_file(map.data, (gssize)map.size);
  const int frames = (int)CLAMP(RUN_MICROSECONDS / guess, 10, 10000);
  g_autofree char *line = g_strdup_printf(
      "gst-launch-1.0 filesrc location=%s blocksize=%zu ! %s ! %s ! imagefreeze num-buffers=%d ! "
      "video/x-raw,framerate=30/1 ! %s ! fakesink",
      path, map.size, caps, origin == FROM_DEVICE ? "scintconvert" : "identity", frames + 1,
      elements);
  gst_buffer_unmap(frame, &map);
  const Times times = launch(line);
  return (Timing){.each = times.playing / frames, .start_up = times.whole - times.playing};
}
