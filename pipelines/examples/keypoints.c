/* Prints each frame's strongest keypoint, from an appsink.
 *
 *   cc keypoints.c $(pkg-config --cflags --libs gstreamer-scint-1.0 gstreamer-app-1.0)
 */
#include <gst/app/gstappsink.h>
#include <gst/scint/scint.h>

static GstFlowReturn on_frame(GstAppSink *sink, G_GNUC_UNUSED gpointer data) {
  g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
  GstBuffer *results = gst_scint_get_results(gst_sample_get_buffer(sample), GST_SCINT_KEYPOINTS);
  GstMapInfo map;
  if (!gst_buffer_map(results, &map, GST_MAP_READ)) /* waits for the GPU; no pixels move */
    return GST_FLOW_ERROR;
  const ScintResultsHeader *header = (const ScintResultsHeader *)map.data;
  const ScintKeypoint *strongest = (const ScintKeypoint *)(header + 1);
  if (header->count > 0)
    g_print("%u keypoints, the strongest at %.1f, %.1f\n", header->count, strongest->x,
            strongest->y);
  gst_buffer_unmap(results, &map);
  return GST_FLOW_OK;
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline =
      gst_parse_launch("videotestsrc pattern=ball num-buffers=10 ! scintextrema ! queue ! appsink "
                       "name=sink sync=false",
                       &error);
  if (!error) {
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    gst_app_sink_set_callbacks(GST_APP_SINK(sink), &(GstAppSinkCallbacks){.new_sample = on_frame},
                               NULL, NULL);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
      gst_message_parse_error(end, &error, NULL);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error)
    g_printerr("%s\n", error->message);
  return error != NULL;
}
