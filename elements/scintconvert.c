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

/* A 16-bit file format, even behind videoconvert. Displays that take 16 bits take YUV too. */
static bool stores_16_bits(GstPad *pad) {
  g_autoptr(GstCaps) caps = gst_caps_truncate(gst_pad_peer_query_caps(pad, NULL));
  return (gst_scint_caps_allow(caps, "GRAY16_LE") || gst_scint_caps_allow(caps, "GRAY16_BE")) &&
         !gst_scint_caps_allow(caps, "I420") && !gst_scint_caps_allow(caps, "NV12");
}

/* Whatever can hold the values gets them; anything else is taken for a display. */
static int score_output(const GstScintChoice *choice, const char *output) {
  const ScintConvertSettings *settings = choice->settings;
  const ScintFormat in = gst_scint_format_named(choice->input),
                    out = gst_scint_format_named(output);
  const bool same = g_str_equal(choice->input, output);
  const bool colour_wanted = settings->colormap || in.model != SCINT_GREY;
  const bool suits = colour_wanted == (out.model != SCINT_GREY);
  if (!settings->colormap && gst_scint_caps_allow(choice->offered, GST_SCINT_F32))
    return 4 * same + 2 * suits + (out.sample >= MIN(in.sample, SCINT_F32));
  const bool window_set = scint_is_set(settings->range.low) || scint_is_set(settings->range.high);
  if (in.sample == SCINT_U16 && out.sample == SCINT_U16 && !colour_wanted && suits && !window_set &&
      stores_16_bits(choice->pad))
    return 8 + same;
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
