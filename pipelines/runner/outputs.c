#include "pipelines/runner/outputs.h"

#include <errno.h>

#include "pipelines/runner/description.h"

static bool takes_table(GstElement *sink) {
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(sink->sinkpads->data, NULL),
                     table = gst_caps_new_empty_simple("text/csv");
  return gst_caps_can_intersect(offered, table);
}

static char *move(GstElement *sink, const char *folder) {
  g_autofree char *name = NULL;
  g_object_get(sink, "location", &name, NULL);
  g_autoptr(GString) location = g_string_new(name);
  if (g_str_has_suffix(location->str, ".jsonl") && takes_table(sink))
    g_string_replace(location, ".jsonl", ".csv", 0);
  const char *base = g_path_is_absolute(location->str) ? "" : folder;
  g_autoptr(GString) escaped = g_string_new(base);
  if (g_str_equal(kind_of(sink), "multifilesink"))
    g_string_replace(escaped, "%", "%%", 0);
  g_autofree char *moved = g_build_filename(escaped->str, location->str, NULL);
  g_object_set(sink, "location", moved, NULL);
  return g_build_filename(base, location->str, NULL);
}

GPtrArray *outputs_move(GstElement *pipeline, const char *folder, GError **error) {
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                "Cannot write to %s: %s. Set SCINT_OUTPUT to another folder.", folder,
                g_strerror(errno));
    return NULL;
  }
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (const GList *child = GST_BIN_CHILDREN(pipeline); child; child = child->next)
    if (g_strv_contains((const char *[]){"filesink", "multifilesink", "scinttiffsink", NULL},
                        kind_of(child->data)))
      g_ptr_array_insert(paths, 0, move(child->data, folder));
  return paths;
}
