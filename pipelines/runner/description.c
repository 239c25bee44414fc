#include "pipelines/runner/description.h"

#include <stdbool.h>

/* What comes before this element in a description is its stand-in source. */
#define FIRST_AFTER_SOURCE "videoconvert"

static bool is_elements(const char *source) {
  g_autofree char *name = g_strndup(source, strcspn(source, " !"));
  g_autoptr(GstElementFactory) factory = gst_element_factory_find(name);
  return factory && !g_file_test(source, G_FILE_TEST_EXISTS);
}

static char *uri_of(const char *source, GError **error) {
  if (g_str_has_prefix(source, "/dev/video") || g_str_has_prefix(source, "/dev/v4l/"))
    return g_strconcat("v4l2://", source, NULL);
  return gst_uri_is_valid(source) && !g_file_test(source, G_FILE_TEST_EXISTS)
             ? g_strdup(source)
             : gst_filename_to_uri(source, error);
}

static GstElement *parse(const char *source, char **words, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) source_words = NULL;
  if (source) {
    g_autofree char *linked = g_strconcat(source, " !", NULL);
    if (!g_shell_parse_argv(linked, NULL, &source_words, error))
      return NULL;
    while (*words && !g_str_equal(*words, FIRST_AFTER_SOURCE))
      words++;
  }
  for (char **word = source_words; word && *word; word++)
    g_strv_builder_add(builder, *word);
  for (; *words; words++)
    g_strv_builder_add(builder, *words);
  g_auto(GStrv) line = g_strv_builder_end(builder);
  GstElement *pipeline =
      gst_parse_launchv_full((const char **)line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  return pipeline ? gst_object_ref_sink(pipeline) : NULL;
}

GstElement *description_load(const char *path, const char *source, GError **error) {
  g_autofree char *text = NULL;
  g_auto(GStrv) words = NULL;
  if (!g_file_get_contents(path, &text, NULL, error) ||
      !g_shell_parse_argv(text, NULL, &words, error))
    return NULL;
  if (!source || is_elements(source))
    return parse(source, words, error);

  g_autofree char *uri = uri_of(source, error);
  GstElement *pipeline = uri ? parse("uridecodebin name=source", words, error) : NULL;
  g_autoptr(GstCaps) video = gst_caps_from_string("video/x-raw(ANY)");
  if (pipeline)
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "source::uri", uri, "source::caps", video,
                        "source::expose-all-streams", false, NULL);
  return pipeline;
}
