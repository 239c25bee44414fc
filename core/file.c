#include "core/file.h"

#include <glib/gstdio.h>

struct ScintFile {
  char *path, *absolute_path;
  ScintDecoder decode;
  int limit;
  GBytes *contents;
};

ScintFile *scint_file_new(const char *path, ScintDecoder decode, int limit) {
  if (!path)
    return NULL;
  ScintFile *file = g_atomic_rc_box_new0(ScintFile);
  file->decode = decode;
  file->limit = limit;
  file->path = g_strdup(path);
  g_autofree char *folder = g_get_current_dir();
  file->absolute_path =
      g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
  return file;
}

ScintFile *scint_file_ref(ScintFile *file) {
  return file ? g_atomic_rc_box_acquire(file) : NULL;
}

static void clear(void *data) {
  ScintFile *file = data;
  scint_file_forget(file);
  g_free(file->path);
  g_free(file->absolute_path);
}

void scint_file_unref(ScintFile *file) {
  if (file)
    g_atomic_rc_box_release_full(file, clear);
}

const char *scint_file_path(const ScintFile *file) {
  return file ? file->path : NULL;
}

static bool read_contents(ScintFile *file, GError **error) {
  GStatBuf status;
  if (g_stat(file->absolute_path, &status) == 0 &&
      (!S_ISREG(status.st_mode) || status.st_size > SCINT_MAX_FILE_BYTES))
    return SCINT_FAIL(error, FILE, "This is not a file of at most %d MiB. Check the path.",
                      SCINT_MAX_FILE_BYTES >> 20);
  g_autoptr(GError) cause = NULL;
  char *bytes = NULL;
  gsize length = 0;
  if (!g_file_get_contents(file->absolute_path, &bytes, &length, &cause))
    return SCINT_FAIL(error, FILE, "%s. Check the path.", cause->message);
  g_autoptr(GBytes) raw = g_bytes_new_take(bytes, length);
  file->contents = file->decode ? file->decode(raw, file->limit, &cause) : g_bytes_ref(raw);
  if (cause)
    g_propagate_error(error, g_steal_pointer(&cause));
  return file->contents;
}

GBytes *scint_file_contents(ScintFile *file, GError **error) {
  return file->contents || read_contents(file, error) ? file->contents : NULL;
}

void scint_file_forget(ScintFile *file) {
  if (file)
    g_clear_pointer(&file->contents, g_bytes_unref);
}

void scint_file_blame(const ScintFile *file, const char *property, GError **error) {
  g_autofree char *shown = g_filename_display_name(file->path);
  g_prefix_error(error, "%s %s: ", property, shown);
}
