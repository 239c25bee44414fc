#include "pipelines/runner/description.h"

/* A description starts with a reader of stacks, or else with a stand-in source and a converter. */
#define STACK_READER "scintstacksrc"
#define CONVERTER "videoconvert"

static bool is_stack(const char *source) {
  return !gst_uri_is_valid(source) &&
         g_regex_match_simple("\\.(tiff?|h5|hdf5?|nxs?)$", source, G_REGEX_CASELESS, 0);
}

/* The converter is left out after a stack's reader, because it knows no floats. */
static char **skip_own_source(char **words, const char *source) {
  const bool reads_stack = g_str_equal(*words, STACK_READER);
  while (*words && !g_str_equal(*words, reads_stack ? "!" : CONVERTER))
    words++;
  if (*words && !reads_stack && g_str_has_prefix(source, STACK_READER))
    words++;
  return *words && g_str_equal(*words, "!") ? words + 1 : words;
}

static bool is_elements(const char *source) {
  g_autofree char *name = g_strndup(source, strcspn(source, " !"));
  g_autoptr(GstElementFactory) factory = gst_element_factory_find(name);
  return factory && !g_file_test(source, G_FILE_TEST_EXISTS);
}

static char *uri_of(const char *source, GError **error) {
  if (g_str_has_prefix(source, "/dev/video") || g_str_has_prefix(source, "/dev/v4l/"))
    return g_strconcat("v4l2://", source, NULL);
  if (g_file_test(source, G_FILE_TEST_EXISTS))
    return gst_filename_to_uri(source, error);
  if (gst_uri_is_valid(source))
    return g_strdup(source);
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
              "'%s' is no file, and starts with no element. Check the path, or look the element up "
              "with gst-inspect-1.0.",
              source);
  return NULL;
}

static GstElement *parse(const char *source, char **words, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) source_words = NULL;
  if (source) {
    g_autofree char *linked = g_strconcat(source, " !", NULL);
    if (!g_shell_parse_argv(linked, NULL, &source_words, error))
      return NULL;
    words = skip_own_source(words, source);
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

static GstElement *parse_with_stack(const char *path, char **words, GError **error) {
  GstElement *pipeline = parse(STACK_READER " name=source", words, error);
  if (pipeline)
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "source::location", path, NULL);
  return pipeline;
}

GstElement *description_load(const char *path, const char *source, GError **error) {
  g_autofree char *text = NULL;
  g_auto(GStrv) words = NULL;
  if (!g_file_get_contents(path, &text, NULL, error) ||
      !g_shell_parse_argv(text, NULL, &words, error))
    return NULL;
  const bool reads_stack = g_str_equal(*words, STACK_READER);
  if (reads_stack && !source) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                "This pipeline reads a scan. Name its file after the pipeline.");
    return NULL;
  }
  if (!source || is_elements(source))
    return parse(source, words, error);
  g_autofree char *file = g_filename_from_uri(source, NULL, NULL);
  source = file ? file : source;
  if (reads_stack || is_stack(source))
    return parse_with_stack(source, words, error);

  g_autofree char *uri = uri_of(source, error);
  GstElement *pipeline = uri ? parse("uridecodebin name=source", words, error) : NULL;
  g_autoptr(GstCaps) video = gst_caps_from_string("video/x-raw(ANY)");
  if (pipeline)
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "source::uri", uri, "source::caps", video,
                        "source::expose-all-streams", false, NULL);
  return pipeline;
}
