/* scintresults: writes each frame's results as one line of JSON. It never reads the pixels.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball ! scintextrema ! scintresults ! fdsink
 */
#include <gst/base/gstbasetransform.h>

#include "core/json.h"
#include "elements/report.h"
#include "elements/scint.h"

G_DECLARE_FINAL_TYPE(GstScintResults, gst_scint_results, GST, SCINT_RESULTS, GstBaseTransform)

struct _GstScintResults {
  GstBaseTransform parent;
  int format;
  int width, height;
  uint64_t records;
};

G_DEFINE_TYPE(GstScintResults, gst_scint_results, GST_TYPE_BASE_TRANSFORM)

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE(
    "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS("video/x-raw; video/x-raw(ANY)"));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE(
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS("application/x-ndjson"));

static const GEnumValue formats[] = {{0, "One JSON object on each line", "jsonl"}, {0}};

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  g_atomic_int_set(&GST_SCINT_RESULTS(object)->format, g_value_get_enum(value));
}

static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  g_value_set_enum(value, g_atomic_int_get(&GST_SCINT_RESULTS(object)->format));
}

static GstCaps *transform_caps(G_GNUC_UNUSED GstBaseTransform *transform, GstPadDirection direction,
                               GstCaps *caps, GstCaps *filter) {
  g_autoptr(GstCaps) other = gst_caps_is_empty(caps)
                                 ? gst_caps_new_empty()
                                 : gst_static_pad_template_get_caps(
                                       direction == GST_PAD_SINK ? &src_template : &sink_template);
  return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&other);
}

static gboolean set_caps(GstBaseTransform *transform, GstCaps *in, G_GNUC_UNUSED GstCaps *out) {
  GstScintResults *self = GST_SCINT_RESULTS(transform);
  return gst_structure_get(gst_caps_get_structure(in, 0), "width", G_TYPE_INT, &self->width,
                           "height", G_TYPE_INT, &self->height, NULL);
}

static gboolean start(GstBaseTransform *transform) {
  GST_SCINT_RESULTS(transform)->records = 0;
  return true;
}

/* The text's pool is of no use to frames. */
static gboolean propose_allocation(G_GNUC_UNUSED GstBaseTransform *transform,
                                   G_GNUC_UNUSED GstQuery *decided, G_GNUC_UNUSED GstQuery *query) {
  return true;
}

typedef struct {
  GstBuffer *buffer;
  GstMapInfo map;
} Mapped;

static void unmap(Mapped *mapped) {
  if (mapped->buffer)
    gst_buffer_unmap(mapped->buffer, &mapped->map);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mapped, unmap)

static bool map_results(GstBuffer *frame, const char *kind, size_t record_size, Mapped *mapped,
                        GError **error) {
  GstBuffer *results = gst_scint_get_results(frame, kind);
  if (!results)
    return true;
  if (!gst_buffer_map(results, &mapped->map, GST_MAP_READ))
    return SCINT_FAIL(error, DEVICE, "The frame's %s could not be read. Restart the pipeline.",
                      kind);
  mapped->buffer = results;
  const ScintResultsHeader *header = (const ScintResultsHeader *)mapped->map.data;
  if (mapped->map.size < sizeof *header || header->record_size != record_size ||
      mapped->map.size < sizeof *header + header->count * record_size)
    return SCINT_FAIL(error, FORMAT,
                      "The frame's %s are cut short or have another layout. Attach them as "
                      "records.h describes.",
                      kind);
  return true;
}

static GstFlowReturn submit_input_buffer(GstBaseTransform *transform, gboolean is_discont,
                                         GstBuffer *frame) {
  const GstBaseTransformClass *parent = gst_scint_results_parent_class;
  return gst_scint_require_caps(transform, frame)
             ? parent->submit_input_buffer(transform, is_discont, frame)
             : GST_FLOW_NOT_NEGOTIATED;
}

static GstFlowReturn generate_output(GstBaseTransform *transform, GstBuffer **output) {
  GstScintResults *self = GST_SCINT_RESULTS(transform);
  g_autoptr(GstBuffer) frame = g_steal_pointer(&transform->queued_buf);
  g_autoptr(GError) error = NULL;
  g_auto(Mapped) keypoints = {0};
  g_auto(Mapped) range = {0};
  if (!frame)
    return GST_FLOW_OK;
  if (!map_results(frame, GST_SCINT_KEYPOINTS, sizeof(ScintKeypoint), &keypoints, &error) ||
      !map_results(frame, GST_SCINT_RANGE, 0, &range, &error)) {
    gst_scint_report(self, GST_MESSAGE_ERROR, error);
    return GST_FLOW_ERROR;
  }
  GString *line = scint_json_line(&(ScintFrameResults){.index = self->records++,
                                                       .has_pts = GST_BUFFER_PTS_IS_VALID(frame),
                                                       .pts = GST_BUFFER_PTS(frame),
                                                       .width = self->width,
                                                       .height = self->height,
                                                       .keypoints = (void *)keypoints.map.data,
                                                       .range = (void *)range.map.data});
  const gsize length = line->len;
  *output = gst_buffer_new_wrapped(g_string_free(line, false), length);
  gst_buffer_copy_into(*output, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  return GST_FLOW_OK;
}

static void gst_scint_results_class_init(GstScintResultsClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property(
      object_class, 1,
      g_param_spec_enum("format", NULL, "The kind of text",
                        g_enum_register_static("GstScintResultsFormat", formats), 0,
                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  gst_element_class_set_static_metadata(element_class, "Scint results writer", "Converter/Metadata",
                                        "Writes each frame's results as text", "The Scint authors");
  gst_element_class_add_static_pad_template(element_class, &sink_template);
  gst_element_class_add_static_pad_template(element_class, &src_template);
  transform_class->transform_caps = transform_caps;
  transform_class->set_caps = set_caps;
  transform_class->start = start;
  transform_class->propose_allocation = propose_allocation;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->generate_output = generate_output;
}

static void gst_scint_results_init(G_GNUC_UNUSED GstScintResults *self) {}
