/* Properties as a table over a plain structure of settings. */
#pragma once

#include <gst/gst.h>

#include "elements/maskfile.h"

typedef struct {
  const char *name; /* NULL ends a table */
  const char *blurb;
  GType type;          /* fundamental */
  bool is_file;        /* a string that is kept as a ScintFile */
  ScintDecoder decode; /* which gets `max` as its limit */
  size_t offset;
  double initial, min, max;
  const char *enum_name;
  const GEnumValue *enum_values;
} GstScintProperty;

/* clang-format off */
#define GST_SCINT_PROPERTY(name_, type_, Settings, field, blurb_, ...) \
  {.name = (name_), .blurb = (blurb_), .type = (type_), .offset = offsetof(Settings, field), __VA_ARGS__}
/* clang-format on */

#define GST_SCINT_NUMBER(type, name, Settings, field, initial_, min_, max_, blurb)                 \
  GST_SCINT_PROPERTY(name, type, Settings, field, blurb, .initial = (initial_), .min = (min_),     \
                     .max = (max_))
#define GST_SCINT_INT(...) GST_SCINT_NUMBER(G_TYPE_INT, __VA_ARGS__)
#define GST_SCINT_UINT(...) GST_SCINT_NUMBER(G_TYPE_UINT, __VA_ARGS__)
#define GST_SCINT_UINT64(...) GST_SCINT_NUMBER(G_TYPE_UINT64, __VA_ARGS__)

/* One that starts as SCINT_UNSET may be set back to it. */
#define GST_SCINT_DOUBLE(...) GST_SCINT_NUMBER(G_TYPE_DOUBLE, __VA_ARGS__)
#define GST_SCINT_SAMPLE_VALUE(name, Settings, field, blurb)                                       \
  GST_SCINT_DOUBLE(name, Settings, field, SCINT_UNSET, -G_MAXFLOAT, G_MAXFLOAT, blurb)

/* These start as false, NULL and their first value. An empty string counts as NULL. */
#define GST_SCINT_BOOLEAN(name, Settings, field, blurb)                                            \
  GST_SCINT_PROPERTY(name, G_TYPE_BOOLEAN, Settings, field, blurb, .max = 1)
#define GST_SCINT_STRING(name, Settings, field, blurb)                                             \
  GST_SCINT_PROPERTY(name, G_TYPE_STRING, Settings, field, blurb, .initial = 0)
#define GST_SCINT_FILE(name, Settings, field, blurb)                                               \
  GST_SCINT_PROPERTY(name, G_TYPE_STRING, Settings, field, blurb, .is_file = true)
#define GST_SCINT_MASK_FILE(name, Settings, field, max_side, blurb)                                \
  GST_SCINT_PROPERTY(name, G_TYPE_STRING, Settings, field, blurb, .is_file = true,                 \
                     .decode = gst_scint_decode_mask, .max = (max_side))
#define GST_SCINT_ENUM(name, Settings, field, type_name, values, blurb)                            \
  GST_SCINT_PROPERTY(name, G_TYPE_ENUM, Settings, field, blurb, .enum_name = (type_name),          \
                     .enum_values = (values))

/* Several tables joined, over one structure. Lives as long as its class. */
typedef struct {
  GArray *properties;
  size_t settings_size;
} GstScintSchema;

/* Property i of the schema gets the id i + 1. */
void gst_scint_schema_add(GstScintSchema *schema, GObjectClass *klass,
                          const GstScintProperty *table, size_t offset);

void *gst_scint_settings_new(const GstScintSchema *schema);
void *gst_scint_settings_copy(const GstScintSchema *schema, const void *settings);
void gst_scint_settings_free(const GstScintSchema *schema, void *settings);

void gst_scint_settings_forget_files(const GstScintSchema *schema, void *settings);

/* Returns whether the operator may have to plan again. */
bool gst_scint_settings_set(const GstScintSchema *schema, void *settings, guint id,
                            const GValue *value);
void gst_scint_settings_get(const GstScintSchema *schema, const void *settings, guint id,
                            GValue *value);

/* Refuses numbers that are out of range. */
bool gst_scint_settings_check(const GstScintSchema *schema, const void *settings, GError **error);
