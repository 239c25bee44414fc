/* Reads a mask from any picture that GStreamer can decode, or from a text file. */
#pragma once

#include "core/bitmap.h"

/* A ScintDecoder that gives a ScintBitmap. An entry is set unless it is black or transparent. */
GBytes *gst_scint_decode_mask(GBytes *contents, int max_side, GError **error);
