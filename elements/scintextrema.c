/* scintextrema: finds SIFT keypoints and attaches them to the frame.
 *
 *   gst-launch-1.0 v4l2src ! scintextrema max-points=2000 ! scintresults \
 *     ! filesink location=points.jsonl
 */
#include "core/extrema.h"
#include "elements/element.h"

static const GEnumValue upscales[] = {
    {SCINT_UPSCALE_PRECISE, "Double the frame first", "precise"},
    {SCINT_UPSCALE_LEGACY, "Double it as OpenCV does, a quarter pixel off", "legacy"},
    {SCINT_UPSCALE_NONE, "Start at the frame's size: faster, without the finest points", "none"},
    {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_INT("layers", ScintExtremaSettings, layers, 3, 1, SCINT_MAX_LAYERS,
                  "Scales searched in each octave"),
    GST_SCINT_DOUBLE("sigma", ScintExtremaSettings, sigma, 1.6, 0.5, SCINT_MAX_SIGMA,
                     "The blur of each octave's first level, in its pixels"),
    GST_SCINT_DOUBLE("contrast", ScintExtremaSettings, contrast, 0.04, 0, 100,
                     "The least response, times layers"),
    GST_SCINT_DOUBLE("edge", ScintExtremaSettings, edge, 10, 1, 1e6,
                     "The greatest ratio of curvatures; larger keeps more points on edges"),
    GST_SCINT_ENUM("upscale", ScintExtremaSettings, upscale, "GstScintUpscale", upscales,
                   "How the first octave is made"),
    GST_SCINT_INT("octaves", ScintExtremaSettings, octaves, 0, 0, SCINT_MAX_OCTAVES,
                  "The most octaves to search, the doubled one included; 0 is all that fit"),
    GST_SCINT_INT("max-points", ScintExtremaSettings, max_points, 32768, 1, SCINT_MAX_RESULTS,
                  "How many keypoints to keep, strongest first"),
    GST_SCINT_BOOLEAN("orientations", ScintExtremaSettings, orientations,
                      "Measure angles; a point with several is listed for each"),
    GST_SCINT_BOOLEAN("descriptors", ScintExtremaSettings, descriptors,
                      "Add 128 bytes for matching; implies orientations"),
    GST_SCINT_SAMPLE_VALUE("low", ScintExtremaSettings, range.low,
                           "The value that counts as black; unset, 0 for 8 bits, else measured"),
    GST_SCINT_SAMPLE_VALUE("high", ScintExtremaSettings, range.high,
                           "The value that counts as white; unset, 255 for 8 bits, else measured"),
    GST_SCINT_SAMPLE_VALUE("invalid", ScintExtremaSettings, invalid,
                           "The value that marks gaps and bad pixels"),
    {0}};

const GstScintElementInfo gst_scint_extrema_info = {
    .name = "scintextrema",
    .type_name = "GstScintExtrema",
    .long_name = "Scint scale-space extrema",
    .classification = "Filter/Analyzer/Video",
    .description = "Finds SIFT keypoints and attaches them to the frame",
    .op = &scint_extrema_operator,
    .properties = properties,
    .settings_size = sizeof(ScintExtremaSettings),
    .inputs = gst_scint_usual_formats,
    .results = GST_SCINT_KEYPOINTS,
};
