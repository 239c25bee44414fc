/* A scan whose projections arrive one at a time: at which angle each was taken, and from where. */
#pragma once

#include "core/geometry.h"
#include "core/view.h"

typedef struct {
  ScintScan scan; /* every view if they are listed; else one for each degree of a turn */
  bool is_listed;
  int views;         /* 0: unknown */
  double start, arc; /* the arc may be SCINT_UNSET, and so may the rate */
  double degrees_per_second;
} ScintOrbit;

typedef struct {
  double degrees;
  int number; /* of the view; -1 if it is not known by one */
  ScintView view;
} ScintStation;

/* For projections of `bins` by `rows`, and a volume of this size. The orbit starts zeroed, and its
 * scan is cleared whatever this returns. */
bool scint_orbit_init(ScintOrbit *orbit, const ScintGeometrySettings *settings,
                      double degrees_per_second, int bins, int rows, const int size[3],
                      GError **error);

bool scint_orbit_locate(const ScintOrbit *orbit, const ScintArrival *arrival, ScintStation *station,
                        GError **error);
