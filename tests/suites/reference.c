/* docs/elements.md lists every element, and each one's properties as they really are. */
#include "tests/support/suite.h"

#define COMMON "Common properties"

static char *number_text(double number) {
  return number == -INFINITY ? g_strdup("unset") : g_strdup_printf("%.13g", number);
}

static char *values_text(const GParamSpec *spec) {
  if (G_IS_PARAM_SPEC_ENUM(spec)) {
    GString *text = g_string_new(NULL);
    for (const GEnumValue *v = G_PARAM_SPEC_ENUM(spec)->enum_class->values; v->value_nick; v++)
      g_string_append_printf(text, "%s`%s`", text->len ? ", " : "", v->value_nick);
    return g_string_free(text, false);
  }
  if (GST_IS_PARAM_SPEC_FRACTION(spec))
    return g_strdup("fraction");
  if (G_IS_PARAM_SPEC_INT(spec))
    return g_strdup_printf("%d to %d", G_PARAM_SPEC_INT(spec)->minimum,
                           G_PARAM_SPEC_INT(spec)->maximum);
  if (G_IS_PARAM_SPEC_DOUBLE(spec) && G_PARAM_SPEC_DOUBLE(spec)->maximum < G_MAXFLOAT)
    return g_strdup_printf("%.13g to %.13g", G_PARAM_SPEC_DOUBLE(spec)->minimum,
                           G_PARAM_SPEC_DOUBLE(spec)->maximum);
  return g_strdup(G_IS_PARAM_SPEC_BOOLEAN(spec)  ? "boolean"
                  : G_IS_PARAM_SPEC_STRING(spec) ? "text"
                  : G_IS_PARAM_SPEC_BOXED(spec)  ? "read-only"
                                                 : "number");
}

static char *default_text(GParamSpec *spec) {
  const GValue *value = g_param_spec_get_default_value(spec);
  if (G_VALUE_HOLDS_DOUBLE(value))
    return number_text(g_value_get_double(value));
  if (G_VALUE_HOLDS_UINT(value))
    return g_strdup_printf("0x%08x", g_value_get_uint(value));
  return G_VALUE_HOLDS_STRING(value) || G_VALUE_HOLDS_BOXED(value) ? g_strdup("unset")
                                                                   : gst_value_serialize(value);
}

static char *section(const char *page, const char *title) {
  g_autofree char *heading = g_strdup_printf("\n## %s\n", title);
  const char *start = strstr(page, heading);
  fail_unless(start, "docs/elements.md has no section %s", title);
  const char *end = strstr(start + 1, "\n## ");
  return end ? g_strndup(start, end - start) : g_strdup(start);
}

static guint count_property_rows(const char *text) {
  const char *table = strstr(text, "| Property |");
  g_auto(GStrv) lines = g_strsplit(table ? table : "", "\n", -1);
  guint count = 0;
  for (char **line = lines; *line && **line == '|'; line++)
    count += g_str_has_prefix(*line, "| `");
  return count;
}

static void check_element(const char *page, const char *name, GString *missing) {
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(name, NULL));
  g_autofree char *own = section(page, name);
  g_autofree char *common = section(page, COMMON);
  guint count = 0, in_own = 0;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);
  for (guint i = 0; i < count; i++) {
    if (!g_str_has_prefix(g_type_name(specs[i]->owner_type), "GstScint"))
      continue;
    g_autofree char *values = values_text(specs[i]);
    g_autofree char *initial = default_text(specs[i]);
    g_autofree char *row = g_strdup_printf("| `%s` | %s | %s | %s |\n", specs[i]->name, values,
                                           initial, g_param_spec_get_blurb(specs[i]));
    if (strstr(own, row))
      in_own++;
    else if (!strstr(common, row))
      g_string_append_printf(missing, "%s: %s", name, row);
  }
  if (count_property_rows(own) != in_own)
    g_string_append_printf(missing, "%s: has rows that match no property\n", name);
}

TEST(the_reference_matches_the_elements) {
  g_autofree char *page = NULL;
  g_autoptr(GString) missing = g_string_new(NULL);
  fail_unless(g_file_get_contents(SOURCE_DIR "/docs/elements.md", &page, NULL, NULL));
  GList *features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "scint");
  fail_unless(features);
  for (const GList *feature = features; feature; feature = feature->next)
    check_element(page, GST_OBJECT_NAME(feature->data), missing);
  gst_plugin_feature_list_free(features);
  g_printerr("%s", missing->str);
  fail_if(missing->len, "docs/elements.md lacks the rows above");
}
