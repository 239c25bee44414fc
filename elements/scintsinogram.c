/* scintsinogram: gathers one row of each projection into a sinogram.
 *
 *   gst-launch-1.0 scintstacksrc location=scan.h5 ! scintflatfield log=true ! scintsinogram row=0 \
 *     ! scintreconstruct find-axis=true ! scinttiffsink location=slice.tif
 */
#include "core/numbers.h"
#include "core/sinogram.h"
#include "elements/element.h"
#include "elements/geometry.h"

typedef ScintSinogramSettings Settings;

static const GstScintProperty properties[] = {
    GST_SCINT_INT("row", Settings, row, -1, -1, SCINT_MAX_SIDE - 1,
                  "The detector's row; -1 is the middle one"),
    GST_SCINT_RATE_PROPERTY(Settings),
    GST_SCINT_VOLUME_GEOMETRY_PROPERTIES(Settings, SCINT_UNSET),
    {0}};

static void set_list(GstStructure *scan, const char *name, const void *numbers, guint count) {
  g_autofree char *text = scint_numbers_text(numbers, count);
  if (count)
    gst_structure_set(scan, name, G_TYPE_STRING, text, NULL);
}

/* From a volume's geometry to a frame's. */
static void flatten(const ScintPlan *plan, GstStructure *scan) {
  const ScintSetup *setup = scint_sinogram_setup(plan);
  gst_structure_remove_fields(scan, "angles-location", "axis-corrections-location", "rows",
                              "row-size", "voxel-size", "slices", NULL);
  gst_structure_set(scan, "pixel-size", G_TYPE_DOUBLE,
                    MIN(setup->spacing.at[0], setup->spacing.at[1]), NULL);
  set_list(scan, "angles", setup->angles->data, setup->angles->len);
  set_list(scan, "axis-corrections", setup->corrections->data, setup->corrections->len);
  set_list(scan, "center", setup->center.at, 2);
  set_list(scan, "detector-offset", setup->detector_offset.at, 1);
}

const GstScintElementInfo gst_scint_sinogram_info = {
    .name = "scintsinogram",
    .type_name = "GstScintSinogram",
    .long_name = "Scint sinogram",
    .classification = "Filter/Converter/Video",
    .description = "Gathers one row of each projection, in order of angle",
    .op = &scint_sinogram_operator,
    .properties = properties,
    .settings_size = sizeof(Settings),
    .inputs = gst_scint_usual_formats,
    .output_for = gst_scint_output_float,
    .resizes = true,
    .takes_scan = GST_SCINT_PROJECTIONS_FIELD,
    .gives_scan = GST_SCINT_SINOGRAM_FIELD,
    .amend_scan = flatten,
};
