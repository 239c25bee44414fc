/* scintmorph: flat grey-level morphology.
 *
 *   gst-launch-1.0 videotestsrc ! scintmorph op=tophat shape=ellipse size=31 \
 *     ! videoconvert ! autovideosink
 */
#include "core/morph.h"
#include "elements/element.h"

static const GEnumValue operations[] = {
    {SCINT_ERODE, "The minimum under the mask", "erode"},
    {SCINT_DILATE, "The maximum under the mask", "dilate"},
    {SCINT_OPEN, "Erode, then dilate: removes small bright things", "open"},
    {SCINT_CLOSE, "Dilate, then erode: removes small dark things", "close"},
    {SCINT_GRADIENT, "The dilation minus the erosion: edges", "gradient"},
    {SCINT_TOPHAT, "The frame minus its opening: small bright things", "tophat"},
    {SCINT_BLACKHAT, "The closing minus the frame: small dark things", "blackhat"},
    {0}};

static const GEnumValue shapes[] = {{SCINT_SHAPE_RECT, "A filled rectangle", "rect"},
                                    {SCINT_SHAPE_CROSS, "The middle row and column", "cross"},
                                    {SCINT_SHAPE_ELLIPSE, "A filled ellipse or disc", "ellipse"},
                                    {SCINT_SHAPE_LINE, "A line of length size, at angle", "line"},
                                    {0}};

static const GEnumValue reflections[] = {
    {SCINT_REFLECT_AUTO, "In open, close, tophat and blackhat", "auto"},
    {SCINT_REFLECT_NEVER, "Never, as in OpenCV", "never"},
    {SCINT_REFLECT_ALWAYS, "In every dilation, as in SciPy", "always"},
    {0}};

static const GstScintProperty properties[] = {
    GST_SCINT_ENUM("op", ScintMorphSettings, op, "GstScintMorphOp", operations, "The operation"),
    GST_SCINT_ENUM("shape", ScintMorphSettings, mask.shape, "GstScintShape", shapes,
                   "The mask's shape"),
    GST_SCINT_INT("size", ScintMorphSettings, mask.size, 3, 1, SCINT_MAX_MASK,
                  "The mask's width and height"),
    GST_SCINT_INT("mask-width", ScintMorphSettings, mask.width, 0, 0, SCINT_MAX_MASK,
                  "The mask's width; 0 takes size"),
    GST_SCINT_INT("mask-height", ScintMorphSettings, mask.height, 0, 0, SCINT_MAX_MASK,
                  "The mask's height; 0 takes size"),
    GST_SCINT_DOUBLE("angle", ScintMorphSettings, mask.angle, 0, -1e6, 1e6,
                     "A line's direction, anticlockwise from the right"),
    GST_SCINT_STRING("mask", ScintMorphSettings, mask.text,
                     "Rows of 0 and 1, such as 010,111,010; masks joined by ; take turns; replaces "
                     "shape and size"),
    GST_SCINT_MASK_FILE("mask-location", ScintMorphSettings, mask.location, SCINT_MAX_MASK,
                        "A picture or table of the mask; replaces shape and size"),
    GST_SCINT_INT("anchor-x", ScintMorphSettings, mask.anchor_x, -1, -1, SCINT_MAX_MASK - 1,
                  "The mask's column that lies on the output pixel; -1 is the middle"),
    GST_SCINT_INT("anchor-y", ScintMorphSettings, mask.anchor_y, -1, -1, SCINT_MAX_MASK - 1,
                  "The mask's row that lies on the output pixel; -1 is the middle"),
    GST_SCINT_INT("iterations", ScintMorphSettings, iterations, 1, 1, 1000,
                  "How often each erosion and dilation is applied"),
    GST_SCINT_ENUM("reflect", ScintMorphSettings, reflect, "GstScintReflect", reflections,
                   "When dilation turns the mask about its anchor"),
    {0}};

static const char *output_for(const void *settings, const char *input) {
  return gst_scint_format_named(input).model == SCINT_RGB ? input
                                                          : gst_scint_output_luma(settings, input);
}

const GstScintElementInfo gst_scint_morph_info = {
    .name = "scintmorph",
    .type_name = "GstScintMorph",
    .long_name = "Scint morphology",
    .classification = "Filter/Effect/Video",
    .description = "Erodes, dilates, opens and closes by any flat mask",
    .op = &scint_morph_operator,
    .properties = properties,
    .settings_size = sizeof(ScintMorphSettings),
    .inputs = gst_scint_all_formats,
    .output_for = output_for,
};
