#include "elements/caps.h"

#include "elements/foreign/kind.h"
#include "elements/scancaps.h"

static void append_format(GValue *list, const char *name) {
  GValue value = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&value, G_TYPE_STRING), name);
  for (guint i = 0; i < gst_value_list_get_size(list); i++)
    if (g_str_equal(g_value_get_string(gst_value_list_get_value(list, i)), name))
      return;
  gst_value_list_append_and_take_value(list, &value);
}

static bool structure_allows(const GstStructure *structure, const char *format) {
  const GValue *allowed = gst_structure_get_value(structure, "format");
  GValue value = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&value, G_TYPE_STRING), format);
  return !allowed || gst_value_intersect(NULL, allowed, &value);
}

bool gst_scint_caps_allow(const GstCaps *caps, const char *format) {
  for (guint i = 0; i < gst_caps_get_size(caps); i++)
    if (structure_allows(gst_caps_get_structure(caps, i), format))
      return true;
  return false;
}

/* Sets the formats that the other pad can have. False if there are none. */
static bool map_formats(const GstScintElementInfo *info, const void *settings,
                        GstPadDirection direction, GstStructure *structure) {
  g_auto(GValue) list = G_VALUE_INIT;
  g_value_init(&list, GST_TYPE_LIST);
  if (info->outputs) {
    const char *const *formats = direction == GST_PAD_SINK ? info->outputs : info->inputs;
    /* The first round puts ahead the formats that need no conversion. */
    for (int round = 0; round < 2; round++)
      for (const char *const *format = formats; *format; format++)
        if (round == 1 || structure_allows(structure, *format))
          append_format(&list, *format);
  } else {
    for (const char *const *input = info->inputs; *input; input++) {
      const char *output = info->output_for ? info->output_for(settings, *input) : *input;
      if (structure_allows(structure, direction == GST_PAD_SINK ? *input : output))
        append_format(&list, direction == GST_PAD_SINK ? output : *input);
    }
  }
  const guint count = gst_value_list_get_size(&list);
  gst_structure_set_value(structure, "format",
                          count == 1 ? gst_value_list_get_value(&list, 0) : &list);
  return count > 0;
}

static GstCaps *in_memory(const GstCaps *plain, const char *feature) {
  GstCaps *caps = gst_caps_copy(plain);
  gst_caps_set_features_simple(caps, gst_caps_features_new(feature, NULL));
  return caps;
}

static GstCaps *in_formats(GstCaps *caps, const char *const *formats) {
  g_autoptr(GstCaps) limit = gst_caps_new_empty_simple("video/x-raw");
  GValue list = G_VALUE_INIT;
  for (g_value_init(&list, GST_TYPE_LIST); *formats; formats++)
    append_format(&list, *formats);
  gst_structure_take_value(gst_caps_get_structure(limit, 0), "format", &list);
  return gst_caps_intersect_full(caps, limit, GST_CAPS_INTERSECT_FIRST);
}

/* What a pad can have, best first. A source that can stay on the device should. Our own memory
 * travels under plain caps too, where any element can map it. */
static GstCaps *in_every_memory(const GstScintElementInfo *info, GstPadDirection pad,
                                GstCaps *plain) {
  GstCaps *ours = gst_caps_merge(gst_caps_copy(plain), in_memory(plain, GST_SCINT_CAPS_FEATURE));
  GstCaps *foreign = gst_caps_new_empty();
  for (const GstScintForeignKind *const *kind = gst_scint_foreign_kinds; *kind; kind++) {
    if (pad == GST_PAD_SRC && !info->outputs)
      break;
    g_autoptr(GstCaps) possible =
        pad == GST_PAD_SINK ? gst_caps_ref(plain) : in_formats(plain, (*kind)->outputs);
    gst_caps_append(foreign, in_memory(possible, (*kind)->feature));
  }
  return pad == GST_PAD_SINK ? gst_caps_merge(foreign, ours) : gst_caps_merge(ours, foreign);
}

GstCaps *gst_scint_prefer_memory(const GstCaps *offered) {
  const GstScintForeignKind *kind = gst_scint_foreign_kind_of(offered);
  g_autoptr(GstCaps) any = gst_caps_new_empty_simple("video/x-raw");
  g_autoptr(GstCaps) ours = kind ? in_memory(any, GST_SCINT_CAPS_FEATURE) : NULL;
  if (!kind || gst_caps_can_intersect(offered, ours))
    return gst_caps_ref((GstCaps *)offered);
  g_autoptr(GstCaps) theirs = in_memory(any, kind->feature);
  return gst_caps_intersect_full((GstCaps *)offered, theirs, GST_CAPS_INTERSECT_FIRST);
}

static void allow_any_size(GstStructure *structure) {
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, SCINT_MAX_SIDE, "height",
                    GST_TYPE_INT_RANGE, 1, SCINT_MAX_SIDE, NULL);
}

GstCaps *gst_scint_transform_caps(const GstScintElementInfo *info, const void *settings,
                                  bool resizes, GstPadDirection direction, const GstCaps *caps) {
  g_autoptr(GstCaps) plain = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    g_autoptr(GstStructure) structure = gst_structure_copy(gst_caps_get_structure(caps, i));
    if (info->outputs || info->output_for)
      gst_structure_remove_fields(structure, "colorimetry", "chroma-site", NULL);
    if (resizes) {
      allow_any_size(structure);
      gst_structure_remove_fields(structure, "pixel-aspect-ratio", "interlace-mode", "field-order",
                                  GST_SCINT_SINOGRAM_FIELD, GST_SCINT_PROJECTIONS_FIELD, NULL);
    }
    if (map_formats(info, settings, direction, structure))
      plain = gst_caps_merge_structure(plain, g_steal_pointer(&structure));
  }
  return in_every_memory(info, direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK, plain);
}

GstCaps *gst_scint_template_caps(const GstScintElementInfo *info, GstPadDirection direction) {
  g_autoptr(GstCaps) any = gst_caps_new_empty_simple("video/x-raw");
  allow_any_size(gst_caps_get_structure(any, 0));
  return gst_scint_transform_caps(info, NULL, info->resizes,
                                  direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK, any);
}

static const char *pick_format(const GstScintElementInfo *info, const GstScintChoice *choice) {
  if (!info->outputs)
    return info->output_for ? info->output_for(choice->settings, choice->input) : choice->input;
  const char *best = NULL;
  for (const char *const *format = info->outputs; *format; format++)
    if (gst_scint_caps_allow(choice->offered, *format) &&
        (!best || info->score_output(choice, *format) > info->score_output(choice, best)))
      best = *format;
  return best;
}

static void carry_over(GstStructure *to, const GstStructure *from, const char *field) {
  const char *value = gst_structure_get_string(from, field);
  if (value && gst_structure_has_field(to, field))
    gst_structure_fixate_field_string(to, field, value);
  else if (value)
    gst_structure_set(to, field, G_TYPE_STRING, value, NULL);
}

GstCaps *gst_scint_pick_output(const GstScintElementInfo *info, const GstScintChoice *choice,
                               const GstCaps *in) {
  const GstStructure *input = gst_caps_get_structure(in, 0);
  const char *format = pick_format(info, choice);
  if (!gst_scint_caps_allow(choice->offered, format))
    return gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, "width", G_TYPE_INT,
                               1, "height", G_TYPE_INT, 1, NULL);
  g_autoptr(GstCaps) plain =
      gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, NULL);
  g_autoptr(GstCaps) wanted = in_every_memory(info, GST_PAD_SRC, plain);
  GstCaps *out =
      gst_caps_intersect_full(wanted, (GstCaps *)choice->offered, GST_CAPS_INTERSECT_FIRST);
  out = gst_caps_make_writable(gst_caps_truncate(out));

  GstStructure *output = gst_caps_get_structure(out, 0);
  int width = 1, height = 1;
  gst_structure_get(input, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  gst_structure_set(output, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
  if (gst_structure_has_field(output, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction(output, "pixel-aspect-ratio", 1, 1);
  const ScintModel model = gst_scint_format_named(format).model;
  if (model != SCINT_GREY && model == gst_scint_format_named(choice->input).model) {
    carry_over(output, input, "colorimetry");
    carry_over(output, input, "chroma-site");
  }
  return gst_caps_fixate(out);
}

bool gst_scint_check_input(const GstScintElementInfo *info, const GstCaps *caps, GError **error) {
  g_autoptr(GstCaps) accepted = gst_scint_template_caps(info, GST_PAD_SINK);
  ScintFormat format;
  ScintLayout layout;
  if (gst_caps_can_intersect(caps, accepted))
    return gst_scint_parse_caps(caps, &format, &layout, error);
  g_autofree char *given = gst_caps_to_string(caps);
  g_autofree char *formats = g_strjoinv(", ", (char **)info->inputs);
  return SCINT_FAIL(
      error, FORMAT,
      "%s cannot take %s. It takes video/x-raw of at most %d x %d, as %s. Put a "
      "decoder, bayer2rgb, videoconvert or videoscale before it. Device memory needs a build "
      "that has it; nvvidconv and cudadownload give plain frames.",
      info->name, given, SCINT_MAX_SIDE, SCINT_MAX_SIDE, formats);
}

/* Only the format, the size and the memory: the rest would bury them. */
static char *describe(const GstCaps *caps) {
  g_autoptr(GstCaps) first =
      gst_caps_is_empty(caps) ? gst_caps_new_empty() : gst_caps_copy_nth(caps, 0);
  if (!gst_caps_is_empty(first))
    gst_structure_remove_fields(gst_caps_get_structure(first, 0), "framerate", "multiview-mode",
                                "pixel-aspect-ratio", "interlace-mode", NULL);
  return gst_caps_to_string(first);
}

bool gst_scint_check_output(const GstCaps *possible, const GstCaps *accepted, GError **error) {
  if (gst_caps_can_intersect(possible, accepted))
    return true;
  g_autofree char *output = describe(possible), *wanted = describe(accepted);
  return SCINT_FAIL(error, FORMAT,
                    "The next element does not take this one's output, %s. It wants %s. Put "
                    "scintconvert between them for another format. For another size, add "
                    "videoscale, or set a sinogram's bins and views.",
                    output, wanted);
}
