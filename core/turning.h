/* Shares the turning of a sample among its views, as they arrive, and cuts it into sectors. A
 * slice is the sum of the latest whole pass through each sector, so nothing is ever subtracted, and
 * nothing drifts. */
#pragma once

#include "core/common.h"

enum { SCINT_EARLIER_VIEW, SCINT_LATEST_VIEW };

typedef struct {
  void *data;
  /* Adds the last two views to the open sector, each for so many radians. */
  void (*add)(void *data, const double radians[2]);
  /* Starts another sector. The open one replaces that of this number, or with -1 is dropped. */
  void (*close)(void *data, int sector);
} ScintSectorSink;

/* Starts zeroed but for the first two. Angles are degrees from the first sector's edge. */
typedef struct {
  double period;
  int sectors;
  bool has_view;
  double last_degrees; /* as the latest view gave them */
  double place, step; /* of the latest view, and the usual distance to the next; 0 until it moves */
  double widest;      /* of the recent gaps that were not holes */
  double front;       /* up to which the turning has been shared out */
  int64_t sector;
  int sense; /* in which the open sector was entered */
} ScintTurning;

/* The degrees from the latest view to this one. */
double scint_turning_gap(const ScintTurning *turning, double degrees);

void scint_turning_advance(ScintTurning *turning, double degrees, const ScintSectorSink *sink);

int scint_turning_open_sector(const ScintTurning *turning);
