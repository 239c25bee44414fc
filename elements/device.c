#include "elements/device.h"

#include "elements/report.h"

const GEnumValue gst_scint_backend_values[] = {
    {GST_SCINT_BACKEND_AUTO, "The GPU if there is one, else the CPU", "auto"},
    {GST_SCINT_BACKEND_CUDA, "The GPU, or fail", "cuda"},
    {GST_SCINT_BACKEND_CPU, "The CPU", "cpu"},
    {0}};

bool gst_scint_default_backend(GstScintBackend *backend, GError **error) {
  const char *wanted = g_getenv("SCINT_BACKEND");
  *backend = GST_SCINT_BACKEND_AUTO;
  if (!wanted || !*wanted)
    return true;
  for (const GEnumValue *value = gst_scint_backend_values; value->value_nick; value++)
    if (g_ascii_strcasecmp(wanted, value->value_nick) == 0) {
      *backend = value->value;
      return true;
    }
  g_autofree char *shown = g_utf8_make_valid(wanted, -1);
  return SCINT_FAIL(error, SETTINGS, "SCINT_BACKEND is '%s'. Set it to auto, cuda or cpu.", shown);
}

static bool is_first_to_fall_back(GstElement *element) {
  g_autoptr(GstObject) top = gst_object_ref(element);
  for (GstObject *parent = NULL; (parent = gst_object_get_parent(top)); top = parent)
    gst_object_unref(top);
  return g_object_replace_data(G_OBJECT(top), "scint-fell-back", NULL, top, NULL, NULL);
}

bool gst_scint_find_gpu(int device_id, ScintDevice *device, GError **error) {
  if (!scint_cuda_backend())
    return SCINT_FAIL(error, DEVICE, "Scint was built without CUDA. Install nvcc and build again");
  if (!scint_cuda_backend()->probe(device_id, error))
    return false;
  *device = (ScintDevice){scint_cuda_backend(), device_id};
  return true;
}

bool gst_scint_choose_device(GstElement *element, GstScintBackend backend, int device_id,
                             ScintDevice *device, GError **error) {
  g_autoptr(GError) cause = NULL;
  *device = (ScintDevice){&scint_cpu_backend, 0};
  if (backend == GST_SCINT_BACKEND_CPU || gst_scint_find_gpu(device_id, device, &cause))
    return true;
  /* Whoever names a second GPU means it. */
  if (backend == GST_SCINT_BACKEND_CUDA || device_id > 0)
    return SCINT_FAIL(error, DEVICE, "%s, or set backend=cpu.", cause->message);
  if (is_first_to_fall_back(element)) {
    g_autoptr(GError) notice =
        g_error_new(SCINT_ERROR, SCINT_ERROR_DEVICE,
                    "Running on the CPU. %s, or set backend=cpu to silence this.", cause->message);
    gst_scint_report(element, GST_MESSAGE_WARNING, notice);
  }
  return true;
}
