/* scintroi: clears what lies outside a circle or a mask.
 *
 *   gst-launch-1.0 videotestsrc ! scintroi diameter=200 ! videoconvert ! autovideosink
 */
#include "core/roi.h"
#include "elements/element.h"

static const GstScintProperty properties[] = {
    GST_SCINT_DOUBLE("diameter", ScintRoiSettings, diameter, 0, 0, 1e6,
                     "Of the circle, in pixels; 0 is the frame's shorter side"),
    GST_SCINT_STRING("center", ScintRoiSettings, center,
                     "Of the circle, as x,y; unset, the frame's centre"),
    GST_SCINT_MASK_FILE("mask-location", ScintRoiSettings, location, SCINT_MAX_SIDE,
                        "A picture or table of the pixels to keep; replaces the circle"),
    {0}};

const GstScintElementInfo gst_scint_roi_info = {
    .name = "scintroi",
    .type_name = "GstScintRoi",
    .long_name = "Scint region of interest",
    .classification = "Filter/Effect/Video",
    .description = "Clears what lies outside a circle or a mask",
    .op = &scint_roi_operator,
    .properties = properties,
    .settings_size = sizeof(ScintRoiSettings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_luma,
};
