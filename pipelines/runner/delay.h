/* Measures the delay from a frame's arrival at an element to its line of results. */
#pragma once

#include <gst/gst.h>

typedef struct Delays Delays;

/* Free it with g_free(), once the pipeline has stopped. */
Delays *delays_watch(GstElement *pipeline, GstElement *first);

/* Prints nothing if no results were written. */
void delays_print(Delays *delays);
