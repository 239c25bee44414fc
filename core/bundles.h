/* Groups rays that stay close together, so that a GPU block can serve them from one narrow window
 * of each band of lines. */
#pragma once

#include "core/geometry.h"

G_BEGIN_DECLS

#define SCINT_BAND_LINES 16
#define SCINT_WINDOW_WIDTH 384
#define SCINT_BUNDLE_BINS 128

/* A view with its bins numbered so that positions increase. */
typedef struct {
  ScintView view;
  int row; /* of the sinogram */
  bool reversed;
} ScintSortedView;

/* The positions that a bundle's rays touch within one band. */
typedef struct {
  int start, width;
} ScintWindow;

/* SCINT_BUNDLE_BINS neighbouring bins of some neighbouring views. */
typedef struct {
  int first_view, n_views;
  int first_bin;
  int first_band, n_bands; /* those in which it meets the frame */
  int first_window;
} ScintBundle;

typedef struct {
  ScintSortedView *views;
  GArray *bundles; /* the most work first */
  GArray *windows;
} ScintBundles;

ScintBundles scint_bundles_make(const ScintProjection *projection, int max_views);
void scint_bundles_clear(ScintBundles *bundles);

G_END_DECLS
