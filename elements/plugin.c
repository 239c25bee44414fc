/* The plugin is a shell: the elements live in the library that applications also link. */
#include "elements/scint.h"

#define PACKAGE "gst-scint"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, scint,
                  "Morphology, extrema and tomographic projection on the GPU",
                  gst_scint_register_elements, SCINT_VERSION, "MIT/X11", PACKAGE, PACKAGE)
