/* The geometry of back projection, and FBP's weights of views and of rays. */
#pragma once

#include "core/lopsided.h"

/* A gap of more than so many usual steps is a part of the turn that was not scanned. */
#define SCINT_WIDEST_GAP 5

/* A plane of the object, in its indices. Its columns and lines follow two of the axes. */
typedef struct {
  ScintVector middle;
  int axes[2];
} ScintCut;

ScintCut scint_middle_cut(const ScintScan *scan, int column_axis, int line_axis);

/* The gain is that of FBP, for a view that stands for one radian. */
ScintBackView scint_back_view(const ScintScan *scan, const ScintView *view, const ScintCut *cut);

/* For a divergent beam's whole turn. */
ScintFan scint_fan_of(const ScintScan *scan, const ScintView *view);

/* Gives half the angle of the widest fan, in radians; fails if the arc is too short for it. */
bool scint_check_short_scan(const ScintScan *scan, double degrees, float *half_fan, GError **error);

typedef struct {
  double *shares; /* for each view: half the distance between its neighbours, shared among those
                     that coincide */
  double covered; /* their sum */
  double widest_gap;
  int first; /* the view after it */
} ScintCoverage;

/* In radians. The caller frees the shares. */
ScintCoverage scint_coverage_of(const ScintScan *scan, double period);

/* The share of a whole turn that the views cover. */
double scint_share_of_turn(const ScintScan *scan);

/* Multiplies each view's gain by its share of the turn. A divergent or lopsided scan also gets a
 * fan for each. */
bool scint_fbp_weigh(const ScintScan *scan, const ScintLopsided *lopsided, ScintBackView *views,
                     ScintFan **fans, GError **error);
