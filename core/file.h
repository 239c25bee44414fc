/* A file that a setting names. It is read once, so a change of caps cannot bring other contents. */
#pragma once

#include "core/common.h"

G_BEGIN_DECLS

#define SCINT_MAX_FILE_BYTES (64 << 20)

typedef struct ScintFile ScintFile;

/* Turns a file's bytes into its contents. `error` is never NULL. */
typedef GBytes *(*ScintDecoder)(GBytes *bytes, int limit, GError **error);

/* A relative path counts from the present folder. The decoder is optional. All three take NULL for
 * no file. */
ScintFile *scint_file_new(const char *path, ScintDecoder decode, int limit);
ScintFile *scint_file_ref(ScintFile *file);
void scint_file_unref(ScintFile *file);

/* As it was given. */
const char *scint_file_path(const ScintFile *file);

/* The file owns the result. One thread at a time may ask. */
GBytes *scint_file_contents(ScintFile *file, GError **error);

/* Makes the next request read the file again. */
void scint_file_forget(ScintFile *file);

/* Puts the property and the path before an error's message. */
void scint_file_blame(const ScintFile *file, const char *property, GError **error);

G_END_DECLS
