/* scintreconstruct: turns each sinogram into a slice.
 *
 *   gst-launch-1.0 videotestsrc ! scintproject views=360 ! scintreconstruct ! scintconvert \
 *     ! videoconvert ! autovideosink
 */
#include "core/tomography.h"
#include "elements/element.h"
#include "elements/geometry.h"

typedef ScintReconstructSettings Settings;

static const GEnumValue methods[] = {
    {SCINT_FBP, "Filtered back projection", "fbp"},
    {SCINT_SIRT, "Iterative, for few or noisy views", "sirt"},
    {SCINT_DART, "Iterative, for an object of a few known greys", "dart"},
    {0}};

static const GEnumValue filters[] = {{SCINT_RAM_LAK, "The plain ramp: sharpest", "ram-lak"},
                                     {SCINT_SHEPP_LOGAN, "With a sinc window", "shepp-logan"},
                                     {SCINT_COSINE, "With a cosine window", "cosine"},
                                     {SCINT_HAMMING, "With Hamming's window", "hamming"},
                                     {SCINT_HANN, "With Hann's window: smoothest", "hann"},
                                     {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_ENUM("method", Settings, method, "GstScintReconstructMethod", methods,
                   "How the slice is found"),
    GST_SCINT_INT("slice-width", Settings, slice_width, 0, 0, SCINT_MAX_SIDE,
                  "In pixels; 0 is the projected frame's, or else the number of bins"),
    GST_SCINT_INT("slice-height", Settings, slice_height, 0, 0, SCINT_MAX_SIDE,
                  "In pixels; 0 is the projected frame's, or else the width"),
    GST_SCINT_ENUM("filter", Settings, filter, "GstScintFilter", filters, "FBP's filter"),
    GST_SCINT_DOUBLE("cutoff", Settings, cutoff, 1, 0.001, 1,
                     "The share of the frequencies that the filter passes"),
    GST_SCINT_INT("iterations", Settings, iterations, 0, 0, 10000,
                  "Of SIRT, or rounds of DART; 0 is 100 or 20"),
    GST_SCINT_DOUBLE("relaxation", Settings, relaxation, 1, 0.001, 2, "The length of SIRT's steps"),
    GST_SCINT_SAMPLE_VALUE("min", Settings, min,
                           "The least value of a pixel; for DART, unset is 0"),
    GST_SCINT_SAMPLE_VALUE("max", Settings, max, "The greatest value of a pixel"),
    GST_SCINT_STRING("levels", Settings, levels, "The object's greys, for DART"),
    GST_SCINT_INT("seed", Settings, seed, 0, 0, G_MAXINT,
                  "For the pixels that DART frees at random"),
    GST_SCINT_FRAME_GEOMETRY_PROPERTIES(Settings, SCINT_UNSET),
    {0}};

const GstScintElementInfo gst_scint_reconstruct_info = {
    .name = "scintreconstruct",
    .type_name = "GstScintReconstruct",
    .long_name = "Scint reconstruction",
    .classification = "Filter/Converter/Video",
    .description = "Reconstructs a slice from each sinogram, by FBP, SIRT or DART",
    .op = &scint_reconstruct_operator,
    .properties = properties,
    .settings_size = sizeof(Settings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_float,
    .resizes = true,
    .takes_scan = true,
};
