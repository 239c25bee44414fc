#include "elements/properties.h"

/* GObject drops a number that is out of range with no more than a log line, and the pipeline then
 * runs with a value that nobody asked for. These specs show their range but let every value
 * through, to be refused on the bus. */
static gboolean accept_any_value(GParamSpec *, GValue *) {
  return false;
}

static void lenient_class_init(void *klass, void *) {
  G_PARAM_SPEC_CLASS(klass)->value_validate = accept_any_value;
#if GLIB_CHECK_VERSION(2, 74, 0)
  G_PARAM_SPEC_CLASS(klass)->value_is_valid = NULL;
#endif
}

static void *lenient_spec(GType parent, const GstScintProperty *property, GParamFlags flags) {
  g_autofree char *name = g_strconcat("GstScint", g_type_name(parent), NULL);
  GType type = g_type_from_name(name);
  if (!type) {
    GTypeQuery query;
    g_type_query(parent, &query);
    type = g_type_register_static_simple(parent, name, query.class_size, lenient_class_init,
                                         query.instance_size, NULL, 0);
  }
  return g_param_spec_internal(type, property->name, NULL, property->blurb,
                               flags | GST_PARAM_CONTROLLABLE);
}

#define RETURN_NUMBER_SPEC(Spec, spec_type, Number, lowest)                                        \
  do {                                                                                             \
    struct _##Spec *spec = lenient_spec(spec_type, property, flags);                               \
    spec->minimum = (Number)(lowest);                                                              \
    spec->maximum = (Number)property->max;                                                         \
    spec->default_value = (Number)property->initial;                                               \
    return G_PARAM_SPEC(spec);                                                                     \
  } while (0)

static GParamSpec *make_spec(const GstScintProperty *property) {
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  switch (property->type) {
  case G_TYPE_INT:
    RETURN_NUMBER_SPEC(GParamSpecInt, G_TYPE_PARAM_INT, int, property->min);
  case G_TYPE_UINT:
    RETURN_NUMBER_SPEC(GParamSpecUInt, G_TYPE_PARAM_UINT, guint, property->min);
  case G_TYPE_UINT64:
    RETURN_NUMBER_SPEC(GParamSpecUInt64, G_TYPE_PARAM_UINT64, guint64, property->min);
  case G_TYPE_DOUBLE:
    RETURN_NUMBER_SPEC(GParamSpecDouble, G_TYPE_PARAM_DOUBLE, double, property->min);
  case G_TYPE_BOOLEAN:
    return g_param_spec_boolean(property->name, NULL, property->blurb, false, flags);
  case G_TYPE_STRING:
    return g_param_spec_string(property->name, NULL, property->blurb, NULL, flags);
  default: {
    const GType known = g_type_from_name(property->enum_name);
    const GType type =
        known ? known : g_enum_register_static(property->enum_name, property->enum_values);
    return g_param_spec_enum(property->name, NULL, property->blurb, type, 0, flags);
  }
  }
}

void gst_scint_schema_add(GstScintSchema *schema, GObjectClass *klass,
                          const GstScintProperty *table, size_t offset) {
  if (!schema->properties)
    schema->properties = g_array_new(true, false, sizeof(GstScintProperty));
  for (; table->name; table++) {
    GstScintProperty property = *table;
    property.offset += offset;
    g_array_append_val(schema->properties, property);
    g_object_class_install_property(klass, schema->properties->len, make_spec(table));
  }
}

static const GstScintProperty *first_property(const GstScintSchema *schema) {
  return (const GstScintProperty *)schema->properties->data;
}

#define FIELD(Type, settings, property) (*(Type *)((char *)(settings) + (property)->offset))

/* Every number that passes the check fits a double exactly. */
static double load_number(const GstScintProperty *property, const void *settings) {
  switch (property->type) {
  case G_TYPE_DOUBLE:
    return FIELD(double, settings, property);
  case G_TYPE_UINT:
    return FIELD(guint, settings, property);
  case G_TYPE_UINT64:
    return (double)FIELD(guint64, settings, property);
  default:
    return FIELD(int, settings, property);
  }
}

static void store_number(const GstScintProperty *property, void *settings, double number) {
  if (property->type == G_TYPE_DOUBLE)
    FIELD(double, settings, property) = number;
  else if (property->type == G_TYPE_UINT)
    FIELD(guint, settings, property) = (guint)number;
  else if (property->type == G_TYPE_UINT64)
    FIELD(guint64, settings, property) = (guint64)MIN(number, (double)G_MAXINT64);
  else
    FIELD(int, settings, property) = (int)number;
}

void *gst_scint_settings_new(const GstScintSchema *schema) {
  void *settings = g_malloc0(schema->settings_size);
  for (const GstScintProperty *property = first_property(schema); property->name; property++)
    if (property->type != G_TYPE_STRING)
      store_number(property, settings, property->initial);
  return settings;
}

void *gst_scint_settings_copy(const GstScintSchema *schema, const void *settings) {
  void *copy = g_memdup2(settings, schema->settings_size);
  for (const GstScintProperty *property = first_property(schema); property->name; property++)
    if (property->is_file)
      scint_file_ref(FIELD(ScintFile *, copy, property));
    else if (property->type == G_TYPE_STRING)
      FIELD(char *, copy, property) = g_strdup(FIELD(char *, settings, property));
  return copy;
}

static void store_text(const GstScintProperty *property, void *settings, const char *text) {
  if (property->is_file) {
    scint_file_unref(FIELD(ScintFile *, settings, property));
    FIELD(ScintFile *, settings, property) =
        scint_file_new(text, property->decode, (int)property->max);
  } else {
    g_free(FIELD(char *, settings, property));
    FIELD(char *, settings, property) = g_strdup(text);
  }
}

void gst_scint_settings_free(const GstScintSchema *schema, void *settings) {
  for (const GstScintProperty *property = first_property(schema); settings && property->name;
       property++)
    if (property->type == G_TYPE_STRING)
      store_text(property, settings, NULL);
  g_free(settings);
}

void gst_scint_settings_forget_files(const GstScintSchema *schema, void *settings) {
  for (const GstScintProperty *property = first_property(schema); property->name; property++)
    if (property->is_file)
      scint_file_forget(FIELD(ScintFile *, settings, property));
}

static double number_in(const GValue *value) {
  if (G_VALUE_HOLDS_BOOLEAN(value))
    return g_value_get_boolean(value);
  if (G_VALUE_HOLDS_ENUM(value))
    return g_value_get_enum(value);
  GValue number = G_VALUE_INIT;
  g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE));
  return g_value_get_double(&number);
}

bool gst_scint_settings_set(const GstScintSchema *schema, void *settings, guint id,
                            const GValue *value) {
  const GstScintProperty *property = first_property(schema) + id - 1;
  if (property->type == G_TYPE_STRING) {
    const char *text = g_value_get_string(value);
    store_text(property, settings, text && *text ? text : NULL);
    /* Even the same path may lead to new contents. */
    return true;
  }
  const double before = load_number(property, settings);
  store_number(property, settings, number_in(value));
  return load_number(property, settings) != before;
}

void gst_scint_settings_get(const GstScintSchema *schema, const void *settings, guint id,
                            GValue *value) {
  const GstScintProperty *property = first_property(schema) + id - 1;
  if (property->is_file) {
    g_value_set_string(value, scint_file_path(FIELD(ScintFile *, settings, property)));
  } else if (property->type == G_TYPE_STRING) {
    g_value_set_string(value, FIELD(char *, settings, property));
  } else if (property->type == G_TYPE_BOOLEAN) {
    g_value_set_boolean(value, FIELD(gboolean, settings, property));
  } else if (property->type == G_TYPE_ENUM) {
    g_value_set_enum(value, FIELD(int, settings, property));
  } else {
    GValue number = G_VALUE_INIT;
    g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), load_number(property, settings));
    g_value_transform(&number, value);
  }
}

bool gst_scint_settings_check(const GstScintSchema *schema, const void *settings, GError **error) {
  for (const GstScintProperty *property = first_property(schema); property->name; property++) {
    if (property->type == G_TYPE_STRING || property->type == G_TYPE_ENUM)
      continue;
    const double number = load_number(property, settings);
    if (number != property->initial && !(number >= property->min && number <= property->max))
      return SCINT_FAIL(error, SETTINGS, "%s is %.10g. Set it between %.10g and %.10g.",
                        property->name, number, property->min, property->max);
  }
  return true;
}
