#include "elements/foreign/kind.h"

#include "elements/device.h"

extern const GstScintForeignKind gst_scint_nvmm, gst_scint_cuda_memory;

const GstScintForeignKind *const gst_scint_foreign_kinds[] = {
#ifdef SCINT_HAVE_NVMM
    &gst_scint_nvmm,
#endif
#ifdef SCINT_HAVE_CUDA_MEMORY
    &gst_scint_cuda_memory,
#endif
    NULL};

const GstScintForeignKind *gst_scint_foreign_kind_of(const GstCaps *caps) {
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features(caps, i);
    for (const GstScintForeignKind *const *kind = gst_scint_foreign_kinds; *kind; kind++)
      if (gst_caps_features_contains(features, (*kind)->feature))
        return *kind;
  }
  return NULL;
}

ScintQueue *gst_scint_foreign_queue(ScintQueue **queue, ScintDevice device, GError **error) {
  if (!scint_device_is_host(device))
    return scint_queue_ensure(queue, device);
  if (*queue && !scint_device_is_host((*queue)->device))
    return *queue;
  g_autoptr(GError) cause = NULL;
  if (gst_scint_find_gpu(0, &device, &cause))
    return scint_queue_ensure(queue, device);
  (void)SCINT_FAIL(error, DEVICE, "%s, or exchange frames as plain video/x-raw.", cause->message);
  return NULL;
}

static GstContext *shared_context(const GstScintForeignKind *kind, GstElement *element,
                                  int device_id) {
  GstContext *context = gst_element_get_context(element, kind->context_type);
  ScintDevice device;
  if (context || !gst_scint_find_gpu(device_id, &device, NULL))
    return context;
  ScintQueue *queue = scint_queue_new(device);
  context = kind->new_context(queue, NULL);
  scint_queue_free(queue);
  if (context)
    gst_element_set_context(element, context);
  return context;
}

bool gst_scint_foreign_answer(GstElement *element, int device_id, GstQuery *query) {
  const char *type = NULL;
  gst_query_parse_context_type(query, &type);
  for (const GstScintForeignKind *const *kind = gst_scint_foreign_kinds; *kind; kind++) {
    g_autoptr(GstContext) context = g_strcmp0((*kind)->context_type, type) == 0
                                        ? shared_context(*kind, element, device_id)
                                        : NULL;
    if (context) {
      gst_query_set_context(query, context);
      return true;
    }
  }
  return false;
}
