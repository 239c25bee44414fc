/* scintproject3d: takes every few frames as a volume, and gives a projection for each view.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball num-buffers=100 ! scintproject3d slices=100 arc=360 \
 *     beam=cone source-distance=800 loop=true ! scintconvert ! videoconvert ! autovideosink
 */
#include "core/project3d.h"
#include "elements/element.h"
#include "elements/geometry.h"

static const GEnumValue beams[] = {
    {SCINT_PARALLEL_BEAM, "Parallel rays", "parallel"},
    {SCINT_DIVERGENT_BEAM, "From a point to a flat detector", "cone"},
    {0}};

static const GEnumValue weights[] = {{SCINT_JOSEPH_WEIGHTS, "Line integrals", "joseph"},
                                     {SCINT_SQUARED_WEIGHTS,
                                      "Each ray's sum of squared weights, whatever the voxels hold",
                                      "sum-squared"},
                                     {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_INT("slices", ScintProject3dSettings, slices, 0, 0, SCINT_MAX_SIDE,
                  "The frames in a volume; it must be set"),
    GST_SCINT_ENUM("beam", ScintProject3dSettings, geometry.beam, "GstScintBeam3d", beams,
                   "The shape of the beam"),
    GST_SCINT_GEOMETRY_PROPERTIES(ScintProject3dSettings, 180),
    GST_SCINT_INT("rows", ScintProject3dSettings, geometry.rows, 0, 0, SCINT_MAX_SIDE,
                  "The detector's height; 0 covers the whole volume"),
    GST_SCINT_DOUBLE("row-size", ScintProject3dSettings, geometry.row_size, 0, 0, 1e9,
                     "The height of a row; 0 is that of a voxel at the axis, as magnified"),
    GST_SCINT_STRING("voxel-size", ScintProject3dSettings, geometry.voxel_size,
                     "The sides of a voxel, as x,y,z or one for all; unset, 1"),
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
};
