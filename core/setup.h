/* A scan's settings, read and checked, in the world's coordinates. */
#pragma once

#include "core/geometry.h"

typedef struct {
  int dimensions;
  int views;
  GArray *angles;      /* empty only if there are vectors */
  GArray *corrections; /* these two may be empty */
  GArray *vectors;
  ScintVector spacing, center, detector_offset;
} ScintSetup;

/* The setup starts zeroed but for its dimensions. */
bool scint_setup_read(ScintSetup *setup, const ScintGeometrySettings *settings, GError **error);
void scint_setup_clear(ScintSetup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScintSetup, scint_setup_clear)
