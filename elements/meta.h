/* Results on buffers and on the bus. */
#pragma once

#include "elements/scint.h"

void gst_scint_register_meta(void);

/* Replaces any results of that kind. The frame must be writable. */
void gst_scint_set_results(GstBuffer *frame, const char *kind, GstBuffer *results);

void gst_scint_post_results(GstElement *element, GstBuffer *frame, const char *kind);
