/* scintproject3d: takes every few frames as a volume, and gives a projection for each view.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball num-buffers=100 ! scintproject3d slices=100 arc=360 \
 *     beam=cone source-distance=800 loop=true ! scintconvert ! videoconvert ! autovideosink
 */
#include "core/project3d.h"
#include "elements/element.h"
#include "elements/geometry.h"

static const GEnumValue weights[] = {{SCINT_JOSEPH_WEIGHTS, "Line integrals", "joseph"},
                                     {SCINT_SQUARED_WEIGHTS,
                                      "Each ray's sum of squared weights, whatever the voxels hold",
                                      "sum-squared"},
                                     {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_INT("slices", ScintProject3dSettings, slices, 0, 0, SCINT_MAX_SIDE,
                  "The frames in a volume; it must be set"),
    GST_SCINT_VOLUME_GEOMETRY_PROPERTIES(ScintProject3dSettings, 180),
    GST_SCINT_ENUM("weights", ScintProject3dSettings, weights, "GstScintWeights", weights,
                   "What is summed along a ray"),
    GST_SCINT_BOOLEAN("loop", ScintProject3dSettings, loop,
                      "Keep turning the last volume after the stream's end"),
    {0}};

const GstScintElementInfo gst_scint_project3d_info = {
    .name = "scintproject3d",
    .type_name = "GstScintProject3d",
    .long_name = "Scint volume projector",
    .classification = "Filter/Converter/Video",
    .description = "Projects a volume of frames, in a parallel or a cone beam",
    .op = &scint_project3d_operator,
    .properties = properties,
    .settings_size = sizeof(ScintProject3dSettings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_float,
    .resizes = true,
    .gives_scan = GST_SCINT_PROJECTIONS_FIELD,
};
