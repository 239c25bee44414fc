/* scintgeodesic: fills holes, clears the border, or marks peaks and pits of a least height.
 *
 *   gst-launch-1.0 videotestsrc pattern=circular ! scintgeodesic ! videoconvert ! autovideosink
 */
#include "core/geodesic.h"
#include "elements/element.h"

static const GEnumValue operations[] = {
    {SCINT_FILL_HOLES, "Raise what cannot drain to the frame's edge", "fill-holes"},
    {SCINT_CLEAR_BORDER, "Remove what is joined to the frame's edge", "clear-border"},
    {SCINT_H_MAXIMA, "A mask of the summits that stand out by h or more", "h-maxima"},
    {SCINT_H_MINIMA, "A mask of the pits that are h deep or more", "h-minima"},
    {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_ENUM("op", ScintGeodesicSettings, op, "GstScintGeodesicOp", operations,
                   "The operation"),
    GST_SCINT_DOUBLE("h", ScintGeodesicSettings, h, 1, 1e-30, G_MAXFLOAT,
                     "The least height or depth, in sample values"),
    GST_SCINT_INT("connectivity", ScintGeodesicSettings, connectivity, 0, 0, 8,
                  "4 or 8 neighbours; 0 is 4 for fill-holes, else 8"),
    {0}};

static const char *output_for(const void *data, const char *input) {
  const ScintGeodesicSettings *settings = data;
  return (settings && scint_geodesic_gives_mask(settings->op) ? gst_scint_output_mask
                                                              : gst_scint_output_luma)(data, input);
}

const GstScintElementInfo gst_scint_geodesic_info = {
    .name = "scintgeodesic",
    .type_name = "GstScintGeodesic",
    .long_name = "Scint geodesic operators",
    .classification = "Filter/Effect/Video",
    .description = "Fills holes, clears the border, and finds h-maxima and h-minima",
    .op = &scint_geodesic_operator,
    .properties = properties,
    .settings_size = sizeof(ScintGeodesicSettings),
    .inputs = gst_scint_usual_formats,
    .output_for = output_for,
};
