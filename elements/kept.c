#include "elements/kept.h"

#include "elements/meta.h"

#define QUERY "scint-kept"

GstSample *gst_scint_get_kept(GstBuffer *frame) {
  const GValue *value = gst_scint_meta_field(frame, GST_SCINT_KEPT_META, "frame", GST_TYPE_SAMPLE);
  return value ? gst_value_get_sample(value) : NULL;
}

void gst_scint_drop_kept(GstBuffer *frame) {
  GstCustomMeta *meta = gst_buffer_get_custom_meta(frame, GST_SCINT_KEPT_META);
  if (meta)
    gst_buffer_remove_meta(frame, &meta->meta);
}

/* The memory is now shared, so an element that writes to the frame gets a copy. */
void gst_scint_keep(GstBuffer *frame, GstPad *pad) {
  g_autoptr(GstBuffer) pixels = gst_buffer_new();
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  gst_buffer_append_memory(pixels, gst_buffer_get_memory(frame, 0));
  g_autoptr(GstSample) sample = gst_sample_new(pixels, caps, NULL, NULL);
  gst_structure_set(gst_scint_writable_meta(frame, GST_SCINT_KEPT_META), "frame", GST_TYPE_SAMPLE,
                    sample, NULL);
}

bool gst_scint_query_kept(GstPad *pad, GstCaps **caps) {
  g_autoptr(GstQuery) query =
      gst_query_new_custom(GST_QUERY_CUSTOM, gst_structure_new_empty(QUERY));
  const bool answered = gst_pad_peer_query(pad, query);
  if (answered && caps)
    gst_structure_get(gst_query_get_structure(query), "caps", GST_TYPE_CAPS, caps, NULL);
  return answered;
}

bool gst_scint_answer_kept(GstPad *pad, GstQuery *query) {
  if (GST_QUERY_TYPE(query) != GST_QUERY_CUSTOM ||
      !gst_structure_has_name(gst_query_get_structure(query), QUERY))
    return false;
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  if (caps)
    gst_structure_set(gst_query_writable_structure(query), "caps", GST_TYPE_CAPS, caps, NULL);
  return true;
}
