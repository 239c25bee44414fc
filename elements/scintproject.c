/* scintproject: turns each frame into a parallel-beam sinogram, one row for each view.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball ! scintproject views=360 ! scintconvert \
 *     ! videoconvert ! autovideosink
 */
#include "core/project.h"
#include "elements/element.h"

static const GstScintProperty properties[] = {
    GST_SCINT_INT("views", ScintProjectSettings, geometry.views, 0, 0, SCINT_MAX_SIDE,
                  "The number of views; 0 is one for each of angles, or else 180"),
    GST_SCINT_DOUBLE("start-angle", ScintProjectSettings, geometry.start_angle, 0, -1e6, 1e6,
                     "The first view's angle, in degrees"),
    GST_SCINT_DOUBLE("arc", ScintProjectSettings, geometry.arc, 180, -1e6, 1e6,
                     "The degrees that the views share evenly, the end left out"),
    GST_SCINT_STRING("angles", ScintProjectSettings, geometry.angles,
                     "Each view's angle in degrees; replaces start-angle and arc"),
    GST_SCINT_FILE("angles-location", ScintProjectSettings, geometry.angles_location,
                   "A text file of angles, one to a line"),
    GST_SCINT_INT("bins", ScintProjectSettings, geometry.bins, 0, 0, SCINT_MAX_SIDE,
                  "The detector's width; 0 covers the whole frame"),
    GST_SCINT_DOUBLE("axis", ScintProjectSettings, geometry.axis, SCINT_UNSET, -1e6, 1e6,
                     "The bin on which the frame's centre lands; unset, the detector's middle"),
    GST_SCINT_STRING("axis-corrections", ScintProjectSettings, geometry.axis_corrections,
                     "Bins to add to axis, for each view"),
    GST_SCINT_FILE("axis-corrections-location", ScintProjectSettings,
                   geometry.axis_corrections_location, "A text file of those, one to a line"),
    GST_SCINT_BOOLEAN("normalize", ScintProjectSettings, normalize,
                      "Multiply by pi / (2 views), as silx does"),
    {0}};

const GstScintElementInfo gst_scint_project_info = {
    .name = "scintproject",
    .type_name = "GstScintProject",
    .long_name = "Scint tomographic projector",
    .classification = "Filter/Converter/Video",
    .description = "Projects each frame to a sinogram",
    .op = &scint_project_operator,
    .properties = properties,
    .settings_size = sizeof(ScintProjectSettings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_float,
    .resizes = true,
};
