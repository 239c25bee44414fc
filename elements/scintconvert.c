/* scintconvert: changes the format, as the caps on either side ask.
 *
 *   gst-launch-1.0 videotestsrc ! scintproject ! scintconvert ! videoconvert ! autovideosink
 */
#include "elements/element.h"
#include "elements/window.h"

const GEnumValue gst_scint_colormap_values[] = {
    {SCINT_COLORMAP_NONE, "Grey stays grey", "none"},
    {SCINT_COLORMAP_VIRIDIS, "Blue through green to yellow", "viridis"},
    {SCINT_COLORMAP_INFERNO, "Black through red to yellow", "inferno"},
    {0}};

static const GstScintProperty properties[] = {GST_SCINT_WINDOW_PROPERTIES, {0}};

/* Whatever takes floats wants values; whatever takes only less is taken for a display. */
static int score_output(const GstScintChoice *choice, const char *output) {
  const ScintConvertSettings *settings = choice->settings;
  const ScintFormat in = gst_scint_format_named(choice->input),
                    out = gst_scint_format_named(output);
  const bool same = g_str_equal(choice->input, output);
  const bool colour_wanted = settings->colormap || in.model != SCINT_GREY;
  const bool suits = colour_wanted == (out.model != SCINT_GREY);
  if (!settings->colormap && gst_scint_caps_allow(choice->offered, GST_SCINT_F32))
    return 4 * same + 2 * suits + (out.sample >= MIN(in.sample, SCINT_F32));
  return 4 * (out.sample == SCINT_U8) + 2 * suits + same;
}

const GstScintElementInfo gst_scint_convert_info = {
    .name = "scintconvert",
    .type_name = "GstScintConvert",
    .long_name = "Scint format converter",
    .classification = "Filter/Converter/Video",
    .description =
        "Converts between grey, float and colour formats, and makes deep frames viewable",
    .op = &scint_convert_operator,
    .properties = properties,
    .settings_size = sizeof(ScintConvertSettings),
    .inputs = gst_scint_all_formats,
    .outputs = gst_scint_all_formats,
    .score_output = score_output,
    .results = GST_SCINT_RANGE,
};
