#include "elements/report.h"

void gst_scint_report(void *element, GstMessageType type, const GError *error) {
  static const int codes[] = {[SCINT_ERROR_SETTINGS] = GST_RESOURCE_ERROR_SETTINGS,
                              [SCINT_ERROR_FORMAT] = GST_STREAM_ERROR_FORMAT,
                              [SCINT_ERROR_FILE] = GST_RESOURCE_ERROR_OPEN_READ,
                              [SCINT_ERROR_WRITE] = GST_RESOURCE_ERROR_WRITE,
                              [SCINT_ERROR_MEMORY] = GST_RESOURCE_ERROR_NO_SPACE_LEFT,
                              [SCINT_ERROR_DEVICE] = GST_RESOURCE_ERROR_FAILED};
  const GQuark domain = error->code == SCINT_ERROR_FORMAT ? GST_STREAM_ERROR : GST_RESOURCE_ERROR;
  g_autoptr(GError) posted = g_error_new_literal(domain, codes[error->code], error->message);
  GST_WARNING_OBJECT(element, "%s", error->message);
  gst_element_post_message(element, type == GST_MESSAGE_ERROR
                                        ? gst_message_new_error(element, posted, NULL)
                                        : gst_message_new_warning(element, posted, NULL));
}

bool gst_scint_require_caps(GstBaseTransform *transform, GstBuffer *buffer) {
  if (gst_pad_has_current_caps(transform->sinkpad))
    return true;
  g_autoptr(GError) error = g_error_new_literal(
      SCINT_ERROR, SCINT_ERROR_FORMAT,
      "Data arrived without caps. Put a decoder or rawvideoparse before this element, or set the "
      "source's caps.");
  gst_scint_report(transform, GST_MESSAGE_ERROR, error);
  gst_buffer_unref(buffer);
  return false;
}

GstFlowReturn gst_scint_flow_after(void *element, const GError *error) {
  if (error)
    gst_scint_report(element, GST_MESSAGE_ERROR, error);
  return error ? GST_FLOW_ERROR : GST_FLOW_OK;
}
