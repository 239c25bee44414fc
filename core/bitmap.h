/* Which entries of a picture or a table are set, as a file's contents. */
#pragma once

#include "core/file.h"

typedef struct {
  int width, height;
  bool set[];
} ScintBitmap;

/* All clear. */
ScintBitmap *scint_bitmap_new(int width, int height);

/* Takes the bitmap. */
GBytes *scint_bitmap_bytes(ScintBitmap *bitmap);

/* Rows of numbers, or of the digits 0 and 1. */
ScintBitmap *scint_bitmap_from_text(GBytes *text, GError **error);

bool scint_bitmap_check_size(int width, int height, int limit, GError **error);

/* The contents of the file that mask-location names, which owns them. */
const ScintBitmap *scint_bitmap_of_size(ScintFile *file, int width, int height, GError **error);
