#include "elements/meta.h"

void gst_scint_register_meta(void) {
  /* Without tags, stock elements copy it whatever they do to the picture. */
  static const char *tags[] = {NULL};
  if (!gst_meta_get_info(GST_SCINT_RESULTS_META))
    gst_meta_register_custom(GST_SCINT_RESULTS_META, tags, NULL, NULL, NULL);
}

GstBuffer *gst_scint_get_results(GstBuffer *frame, const char *kind) {
  GstCustomMeta *meta = gst_buffer_get_custom_meta(frame, GST_SCINT_RESULTS_META);
  const GValue *value =
      meta ? gst_structure_get_value(gst_custom_meta_get_structure(meta), kind) : NULL;
  return value && GST_VALUE_HOLDS_BUFFER(value) ? gst_value_get_buffer(value) : NULL;
}

void gst_scint_set_results(GstBuffer *frame, const char *kind, GstBuffer *results) {
  GstCustomMeta *meta = gst_buffer_get_custom_meta(frame, GST_SCINT_RESULTS_META);
  if (!meta)
    meta = gst_buffer_add_custom_meta(frame, GST_SCINT_RESULTS_META);
  gst_structure_set(gst_custom_meta_get_structure(meta), kind, GST_TYPE_BUFFER, results, NULL);
}

void gst_scint_post_results(GstElement *element, GstBuffer *frame, const char *kind) {
  GstStructure *body =
      gst_structure_new(GST_SCINT_RESULTS_MESSAGE, "pts", G_TYPE_UINT64, GST_BUFFER_PTS(frame),
                        kind, GST_TYPE_BUFFER, gst_scint_get_results(frame, kind), NULL);
  gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), body));
}

const char *const gst_scint_kind_names[SCINT_KINDS] = {
    GST_SCINT_KEYPOINTS, GST_SCINT_PEAKS, GST_SCINT_BLOBS, GST_SCINT_RANGE, GST_SCINT_THRESHOLD};

bool gst_scint_map_results(GstBuffer *frame, ScintKind kind, GstScintMapped *mapped,
                           GError **error) {
  const char *name = gst_scint_kind_names[kind];
  GstBuffer *results = gst_scint_get_results(frame, name);
  if (!results)
    return true;
  if (!gst_buffer_map(results, &mapped->map, GST_MAP_READ))
    return SCINT_FAIL(error, DEVICE, "The frame's %s could not be read. Restart the pipeline.",
                      name);
  mapped->buffer = results;
  return scint_results_are_whole(&(ScintResults){(const void *)mapped->map.data, mapped->map.size},
                                 kind) ||
         SCINT_FAIL(error, FORMAT,
                    "The frame's %s are cut short or have another layout. Attach them as records.h "
                    "describes.",
                    name);
}

void gst_scint_unmap_results(GstScintMapped *mapped) {
  if (mapped->buffer)
    gst_buffer_unmap(mapped->buffer, &mapped->map);
}
