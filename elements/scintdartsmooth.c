/* scintdartsmooth: blends each pixel with the mean of its neighbours.
 *
 *   gst-launch-1.0 videotestsrc ! scintdartsmooth ! scintconvert ! videoconvert ! autovideosink
 */
#include "elements/dart.h"

static const GstScintProperty properties[] = {
    GST_SCINT_DOUBLE("weight", ScintSmoothSettings, weight, 0.3, 0, 1,
                     "The share of the neighbours' mean"),
    GST_SCINT_NEIGHBOURHOOD_PROPERTIES(ScintSmoothSettings),
    {0}};

const GstScintElementInfo gst_scint_dartsmooth_info = {
    .name = "scintdartsmooth",
    .type_name = "GstScintDartSmooth",
    .long_name = "Scint DART smoothing",
    .classification = "Filter/Effect/Video",
    .description = "Blends each pixel with the mean of its neighbours",
    .op = &scint_dart_smooth_operator,
    .properties = properties,
    .settings_size = sizeof(ScintSmoothSettings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_float,
};
