#include "elements/scancaps.h"

#include "elements/geometry.h"

typedef struct {
  ScintGeometrySettings geometry;
} Scanner;

/* Only their names count. An element has some of them. */
static const GstScintProperty travellers[] = {GST_SCINT_VOLUME_GEOMETRY_PROPERTIES(Scanner, 0),
                                              {.name = "pixel-size"},
                                              {.name = "slice-width"},
                                              {.name = "slice-height"},
                                              {.name = "slices"},
                                              {0}};

/* Gives the property's id, and whether it is at its default. */
static guint get(GObjectClass *klass, const GstScintSchema *schema, const void *settings,
                 const char *name, GValue *value, bool *is_default) {
  GParamSpec *spec = g_object_class_find_property(klass, name);
  guint id = 1;
  while (!g_str_equal(g_array_index(schema->properties, GstScintProperty, id - 1).name, name))
    id++;
  gst_scint_settings_get(schema, settings, id, g_value_init(value, spec->value_type));
  *is_default = G_VALUE_HOLDS_DOUBLE(value)
                    ? g_value_get_double(value) == G_PARAM_SPEC_DOUBLE(spec)->default_value
                    : g_param_value_defaults(spec, value);
  return id;
}

GstStructure *gst_scint_scan_new(const char *text, const GstCaps *in) {
  GstStructure *scan = gst_structure_new_empty("scan");
  g_autoptr(GstStructure) given = text ? gst_structure_from_string(text, NULL) : NULL;
  const char *names[][2] = {{"slice-width", "width"}, {"slice-height", "height"}};
  for (int i = 0, side = 0; i < 2; i++)
    if (text ? given && gst_structure_get_int(given, names[i][0], &side)
             : gst_structure_get_int(gst_caps_get_structure(in, 0), names[i][1], &side))
      gst_structure_set(scan, names[i][0], G_TYPE_INT, side, NULL);
  return scan;
}

void gst_scint_scan_describe(GObjectClass *klass, const GstScintSchema *schema,
                             const void *settings, GstStructure *scan) {
  for (const GstScintProperty *property = travellers; property->name; property++) {
    g_auto(GValue) value = G_VALUE_INIT;
    bool is_default = false;
    if (!g_object_class_find_property(klass, property->name))
      continue;
    get(klass, schema, settings, property->name, &value, &is_default);
    if (G_VALUE_HOLDS_ENUM(&value) && !is_default) /* Its type may be unknown where it is read. */
      gst_structure_set(scan, property->name, G_TYPE_INT, g_value_get_enum(&value), NULL);
    else if (!is_default ||
             (g_str_equal(property->name, "arc") && scint_is_set(g_value_get_double(&value))))
      gst_structure_set_value(scan, property->name, &value);
  }
}

static bool is_default(GObjectClass *klass, const GstScintSchema *schema, const void *settings,
                       const char *name) {
  g_auto(GValue) value = G_VALUE_INIT;
  bool at_default = false;
  get(klass, schema, settings, name, &value, &at_default);
  return at_default;
}

static void adopt(GObjectClass *klass, const GstScintSchema *schema, void *settings,
                  const GstStructure *scan, const char *name) {
  const GValue *given = gst_structure_get_value(scan, name);
  g_auto(GValue) value = G_VALUE_INIT;
  bool at_default = false;
  const guint id = get(klass, schema, settings, name, &value, &at_default);
  if (given && at_default && g_value_transform(given, &value))
    gst_scint_settings_set(schema, settings, id, &value);
}

void gst_scint_scan_adopt(GObjectClass *klass, const GstScintSchema *schema, void *settings,
                          const char *text) {
  g_autoptr(GstStructure) scan = gst_structure_from_string(text, NULL);
  if (!scan)
    return;
  if (!is_default(klass, schema, settings, "arc") ||
      !is_default(klass, schema, settings, "angles") ||
      !is_default(klass, schema, settings, "angles-location"))
    gst_structure_remove_fields(scan, "angles", "angles-location", NULL);
  for (const GstScintProperty *property = travellers; property->name; property++)
    if (g_object_class_find_property(klass, property->name))
      adopt(klass, schema, settings, scan, property->name);
}
