/* False colours for grey frames. */
#pragma once

#include "core/pixel.h"

typedef enum { SCINT_COLORMAP_NONE, SCINT_COLORMAP_VIRIDIS, SCINT_COLORMAP_INFERNO } ScintColormap;

void scint_colormap_fill(ScintColormap colormap, ScintColour palette[256]);
