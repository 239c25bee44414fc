/* Groups rays that stay close together, so that a GPU block can serve them from one narrow window
 * of each band of lines. */
#pragma once

#include "core/list.h"
#include "core/sheets.h"

G_BEGIN_DECLS

#define SCINT_BAND_LINES 16
#define SCINT_WINDOW_WIDTH 384
#define SCINT_STRIP_BINS 16

/* Up to SCINT_STRIP_BINS neighbouring rays. */
typedef struct {
  int sheet;
  uint16_t first_bin, last_bin;
} ScintStrip;

/* The positions that a bundle's rays touch within one band. */
typedef struct {
  int start, width;
} ScintWindow;

typedef struct {
  int first_strip, n_strips; /* neighbours in the list are neighbours in the frame */
  int first_band, n_bands;   /* those in which it meets the frame */
  int first_window;
  bool transposed;
} ScintBundle;

typedef struct {
  ScintList strips, windows;
  ScintList bundles; /* the most work first */
} ScintBundles;

/* False for lack of memory. `bundles` starts as zeros, and is to be cleared either way. */
bool scint_bundles_make(ScintBundles *bundles, const ScintProjection *projection, int pass,
                        int max_strips);
void scint_bundles_clear(ScintBundles *bundles);

G_END_DECLS
