/* scintproject: turns each frame into a sinogram, one row for each view.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball ! scintproject views=360 ! scintconvert \
 *     ! videoconvert ! autovideosink
 */
#include "core/project.h"
#include "elements/element.h"
#include "elements/geometry.h"

static const GEnumValue methods[] = {
    {SCINT_BY_JOSEPH, "Along each ray, interpolating linearly", "joseph"},
    {SCINT_BY_FOURIER, "By the slice theorem: faster for large frames, and slightly different",
     "fourier"},
    {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_FRAME_GEOMETRY_PROPERTIES(ScintProjectSettings, 180),
    GST_SCINT_ENUM("method", ScintProjectSettings, method, "GstScintProjectMethod", methods,
                   "How the line integrals are found"),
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
    .gives_scan = GST_SCINT_SINOGRAM_FIELD,
};
