/* scintdartmask: marks the pixels on the boundaries of a segmentation.
 *
 *   gst-launch-1.0 videotestsrc ! scintdartmask ! videoconvert ! autovideosink
 */
#include "elements/dart.h"

const GEnumValue gst_scint_border_values[] = {
    {SCINT_BORDER_INSIDE, "Only neighbours inside the frame count", "inside"},
    {SCINT_BORDER_ZERO, "The output is 0, as in ASTRA", "zero"},
    {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_INT("connectivity", ScintStencil, connectivity, 8, 4, 8,
                  "8 for a square of neighbours, 4 for a plus sign"),
    GST_SCINT_INT("threshold", ScintStencil, threshold, 1, 1, 1 << 30,
                  "How many neighbours must differ from the pixel"),
    GST_SCINT_NEIGHBOURHOOD_PROPERTIES(ScintStencil),
    {0}};

const GstScintElementInfo gst_scint_dartmask_info = {
    .name = "scintdartmask",
    .type_name = "GstScintDartMask",
    .long_name = "Scint DART mask",
    .classification = "Filter/Effect/Video",
    .description = "Marks the pixels whose neighbours differ from them",
    .op = &scint_dart_mask_operator,
    .properties = properties,
    .settings_size = sizeof(ScintStencil),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_mask,
};
