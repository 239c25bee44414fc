/* One case of the benchmark, timed and printed as a row of its table. */
#pragma once

#include "tests/benchmark/feed.h"
#include "tests/support/frames.h"

typedef enum { NOISE, PHOTO, RINGS, SPIRAL, SPOTS, PITS, BLANK, FULL } Content;

typedef struct {
  const char *elements;
  const SampleType *type;
  int width, height;
  Origin origin;
  bool sink_reads;
  Content content;
  const Grid *npp_mask; /* NPP erodes by this too */
  const char *format;   /* for colour, whose bytes are a wider u8 frame's */
  Turn turn;
  bool by_gst_launch; /* too */
} Case;

/* Prints the heading. Only the cases whose row matches the regular expression will be run. */
void start_table(const char *wanted);

void run(Case c);
