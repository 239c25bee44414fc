/* The grey image that operators work on, from a frame of any format. */
#pragma once

#include "core/operator.h"
#include "core/pixel.h"

/* The scratch image that scint_luma() needs: empty where the luma can be used in place. */
ScintImage scint_luma_prepare(ScintWorkspace *workspace, const ScintFormat *format);

ScintImage scint_luma(ScintQueue *queue, const ScintPicture *picture, const ScintImage *scratch);

/* Copies the luma to a grey picture of the same depth. */
void scint_luma_copy(ScintQueue *queue, const ScintPicture *from, const ScintPicture *to);

/* To a colour format. The palette is optional, and for grey. */
void scint_colour_copy(ScintQueue *queue, const ScintPicture *from, const ScintPicture *to,
                       const ScintColour *palette);
