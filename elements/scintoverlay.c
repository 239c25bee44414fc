/* scintoverlay: draws a frame's results on it, in colour.
 *
 *   gst-launch-1.0 v4l2src ! scintextrema ! scintoverlay ! videoconvert ! autovideosink
 */
#include "core/overlay.h"
#include "elements/element.h"
#include "elements/window.h"

static const GstScintProperty properties[] = {
    GST_SCINT_WINDOW_PROPERTIES,
    GST_SCINT_UINT("keypoint-color", ScintOverlaySettings, colours[SCINT_KEYPOINTS], 0xff00ff00, 0,
                   G_MAXUINT, "The colour of keypoints, as 0xAARRGGBB; the alpha is ignored"),
    GST_SCINT_UINT("peak-color", ScintOverlaySettings, colours[SCINT_PEAKS], 0xffffff00, 0,
                   G_MAXUINT, "The colour of peaks, as 0xAARRGGBB; the alpha is ignored"),
    GST_SCINT_UINT("blob-color", ScintOverlaySettings, colours[SCINT_BLOBS], 0xffff0000, 0,
                   G_MAXUINT, "The colour of blobs, as 0xAARRGGBB; the alpha is ignored"),
    GST_SCINT_DOUBLE("line-width", ScintOverlaySettings, line_width, 1, 1, 64,
                     "The width of lines, in pixels"),
    {0}};

/* RGB first: thin lines lose their colour in subsampled chroma. */
static int score_output(const GstScintChoice *choice, const char *output) {
  const ScintFormat out = gst_scint_format_named(output);
  return 4 * (out.model == SCINT_RGB) + 2 * (out.sample == SCINT_U8) +
         g_str_equal(choice->input, output);
}

const GstScintElementInfo gst_scint_overlay_info = {
    .name = "scintoverlay",
    .type_name = "GstScintOverlay",
    .long_name = "Scint results overlay",
    .classification = "Filter/Editor/Video",
    .description = "Draws the results of Scint's analysis elements on the frame",
    .op = &scint_overlay_operator,
    .properties = properties,
    .settings_size = sizeof(ScintOverlaySettings),
    .inputs = gst_scint_usual_formats,
    .outputs = gst_scint_colour_formats,
    .score_output = score_output,
    .draws = true,
};
