/* The ramp filter of filtered back projection, along rows. */
#pragma once

#include "core/steps.h"
#include "core/workspace.h"

typedef enum {
  SCINT_RAM_LAK,
  SCINT_SHEPP_LOGAN,
  SCINT_COSINE,
  SCINT_HAMMING,
  SCINT_HANN
} ScintWindowShape;

typedef struct {
  ScintWindowShape window;
  double cutoff;
} ScintFilterSettings;

typedef struct {
  ScintImage response, spectrum;
  void *forward, *inverse;
} ScintFilter;

ScintFilter scint_filter_prepare(ScintWorkspace *workspace, const ScintFilterSettings *settings,
                                 int bins, int rows);

/* An image that the filter can work in, which is wider than the bins. */
ScintImage scint_filter_rays(ScintWorkspace *workspace, const ScintFilter *filter);

void scint_filter_run(ScintQueue *queue, const ScintFilter *filter, const ScintImage *rays);
