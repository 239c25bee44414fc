/* Writes a TIFF stack that is valid after every frame, at any size. */
#pragma once

#include "core/image.h"

/* Starts zeroed. */
typedef struct {
  char *path; /* NULL until it is open */
  int file;
  ScintImage shape; /* of the first frame */
  uint64_t frames;
} ScintTiffWriter;

bool scint_tiff_create(ScintTiffWriter *writer, const char *path, GError **error);

/* A frame that fails leaves the earlier ones as they were. */
bool scint_tiff_append(ScintTiffWriter *writer, const ScintImage *frame, GError **error);

/* Does nothing unless it is open. */
bool scint_tiff_finish(ScintTiffWriter *writer, GError **error);
