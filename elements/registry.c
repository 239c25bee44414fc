#include "elements/element.h"
#include "elements/meta.h"

GST_DEBUG_CATEGORY(gst_scint_debug);

extern const GstScintElementInfo gst_scint_convert_info, gst_scint_extrema_info,
    gst_scint_morph_info, gst_scint_overlay_info, gst_scint_project_info;
GType gst_scint_results_get_type(void);

static const GstScintElementInfo *const elements[] = {
    &gst_scint_convert_info, &gst_scint_extrema_info, &gst_scint_morph_info,
    &gst_scint_overlay_info, &gst_scint_project_info,
};

gboolean gst_scint_register_elements(GstPlugin *plugin) {
  GST_DEBUG_CATEGORY_INIT(gst_scint_debug, "scint", 0, "Scint elements");
  gst_scint_register_meta();
  for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
    if (!gst_element_register(plugin, elements[i]->name, GST_RANK_NONE,
                              gst_scint_element_type(elements[i])))
      return false;
  return gst_element_register(plugin, "scintresults", GST_RANK_NONE, gst_scint_results_get_type());
}
