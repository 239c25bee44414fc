/* Gathers frames into a volume, and then gives its views, stamped as a scanner would. */
#pragma once

#include "elements/worker.h"

bool gst_scint_turntable_gather(GstScintWorker *worker, GstBuffer *slice, GError **error);

/* While the table is turning. */
GstBuffer *gst_scint_turntable_next(GstScintWorker *worker, GError **error);
GstClockTime gst_scint_turntable_time(const GstScintTurntable *table);

/* From a volume's first slice to its last; 0 without a turn. */
GstClockTime gst_scint_turntable_latency(const GstScintWorker *worker);

/* Views follow at the frame rate of these caps, or at 30 a second if they have none. */
void gst_scint_turntable_set_caps(GstScintTurntable *table, const GstCaps *caps);
void gst_scint_turntable_flush(GstScintTurntable *table);

/* At the end of the stream: fails for a volume that is cut short. */
bool gst_scint_turntable_check_end(const GstScintWorker *worker, GError **error);

/* Takes the event. There may be more views than slices, so a segment must not end with the slices.
 */
GstEvent *gst_scint_open_ended(GstEvent *segment);
