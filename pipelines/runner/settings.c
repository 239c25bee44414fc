#include "pipelines/runner/settings.h"

#include "pipelines/runner/description.h"

bool is_setting(const char *argument) {
  return g_regex_match_simple("^[a-z-]+=", argument, 0, 0) &&
         !g_file_test(argument, G_FILE_TEST_EXISTS);
}

/* Geometry travels in the caps, and perhaps in another order, so later elements must not get it
 * too. */
static bool passes_on(GstElement *element, const char *property) {
  return g_strv_contains((const char *[]){"scintproject", "scintproject3d", "scintsinogram", NULL},
                         kind_of(element)) &&
         !g_strv_contains((const char *[]){"backend", "device-id", "max-pool-bytes", NULL},
                          property);
}

bool apply_setting(GstElement *pipeline, const char *setting, GError **error) {
  g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
  const char *text = parts[1];
  if (!text || g_str_equal(parts[0], "location")) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                "'%s' is no setting. Give the source first, then PROPERTY=VALUE. SCINT_OUTPUT "
                "names the output folder.",
                setting);
    return false;
  }
  const char *knower = NULL;
  bool applied = false;
  for (const GList *element = g_list_last(GST_BIN_CHILDREN(pipeline)); element;
       element = element->prev) {
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element->data), parts[0]);
    g_auto(GValue) value = G_VALUE_INIT;
    if (!g_str_has_prefix(kind_of(element->data), "scint") || !spec ||
        !(spec->flags & G_PARAM_WRITABLE))
      continue;
    knower = kind_of(element->data);
    if (spec->value_type == G_TYPE_STRING)
      g_value_set_string(g_value_init(&value, G_TYPE_STRING), text);
    else if (!gst_value_deserialize(g_value_init(&value, spec->value_type), text))
      continue;
    g_object_set_property(element->data, parts[0], &value);
    applied = true;
    if (passes_on(element->data, parts[0]))
      break;
  }
  if (!knower)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION,
                "No Scint element here has the property %s. gst-inspect-1.0 lists each element's.",
                parts[0]);
  else if (!applied)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "'%s' is no value for %s. gst-inspect-1.0 %s lists those that are.", parts[1],
                parts[0], knower);
  if (applied && g_str_equal(parts[0], "axis"))
    apply_setting(pipeline, "find-axis=false", NULL);
  return applied;
}
