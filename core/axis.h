/* Finds the bin on which the axis lands, from views that mirror each other. */
#pragma once

#include "core/geometry.h"

/* Whether the scan has such views. */
bool scint_axis_check(const ScintScan *scan, GError **error);

/* To a hundredth of a bin, in the middle three quarters of the detector. NaN if no views of the
 * sinogram, which is on the host, match. */
double scint_axis_find(const ScintScan *scan, const ScintImage *sinogram);
