/* Chooses where an element's work runs. */
#pragma once

#include "core/backend.h"
#include "elements/properties.h"

typedef enum {
  GST_SCINT_BACKEND_AUTO,
  GST_SCINT_BACKEND_CUDA,
  GST_SCINT_BACKEND_CPU,
} GstScintBackend;

extern const GEnumValue gst_scint_backend_values[];

/* What SCINT_BACKEND asks for. */
bool gst_scint_default_backend(GstScintBackend *backend, GError **error);

/* The error's message lacks its full stop, so that the caller can add a mend. */
bool gst_scint_find_gpu(int device_id, ScintDevice *device, GError **error);

/* A fall back to the CPU is announced on the bus, once for each pipeline. */
bool gst_scint_choose_device(GstElement *element, GstScintBackend backend, int device_id,
                             ScintDevice *device, GError **error);
