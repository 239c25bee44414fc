/* A stack's mean, as a setting. */
#pragma once

#include "core/picture.h"
#include "core/view.h"

/* Of a scan's frames in this role, or of all frames if none has it; NaN where one had no
 * measurement. `mean` starts zeroed and stays so without a location. The caller frees its data,
 * also after a failure. */
bool scint_stack_mean(const char *property, const char *location, ScintRole role, double invalid,
                      const ScintFormat *size, ScintImage *mean, GError **error);
