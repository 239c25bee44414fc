/* File names with a number in them, written as in scan_%04d.tif. */
#pragma once

#include "core/common.h"

/* NULL if the location has no place for a number. */
char *scint_numbered_path(const char *location, guint64 number);

/* Those that exist, in the order of their numbers, and then NULL. Without a number, the location.
 * `numbers` gets those, as guint64. */
char **scint_numbered_paths(const char *location, GArray *numbers);
