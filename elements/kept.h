/* The frame that scintkeep attaches, and how scintoverlay learns of it before one arrives. */
#pragma once

#include <gst/gst.h>

/* Attaches the frame's own memory, with the caps of this pad. */
void gst_scint_keep(GstBuffer *frame, GstPad *pad);

/* NULL if there is none. The frame owns it. */
GstSample *gst_scint_get_kept(GstBuffer *frame);
void gst_scint_drop_kept(GstBuffer *frame);

/* Whether there is a scintkeep upstream of this sink pad. Gives its caps, if it has any yet. */
bool gst_scint_query_kept(GstPad *pad, GstCaps **caps);
bool gst_scint_answer_kept(GstPad *pad, GstQuery *query);
