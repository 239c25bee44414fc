/* Makes a buffer readable by an element's device, wherever its memory is. */
#pragma once

#include "elements/memory.h"

typedef struct {
  ScintContent content;
  GstScintAllocator *allocator; /* for copies of what is not ours */
  ScintQueue *upload_queue;
} GstScintImporter;

/* One buffer, for the length of a chain call. */
typedef struct {
  GstMemory *memory; /* ours, with the buffer's contents; NULL if they are read where they lie */
  GstBuffer *mapped;
  GstMapInfo map;
  ScintPlanes planes;
} GstScintInput;

void gst_scint_importer_clear(GstScintImporter *importer);

/* `usual` is the layout that the caps imply. If the contents `must_last` beyond the chain call,
 * they always end up in our memory. The input starts zeroed, and is cleared whatever this returns.
 */
bool gst_scint_import(GstScintImporter *importer, const GstScintOwner *owner, GstBuffer *buffer,
                      const ScintLayout *usual, bool must_last, GstScintInput *input,
                      GError **error);

/* Orders the queue after the input's arrival. */
ScintPlanes gst_scint_input_read(GstScintInput *input, ScintQueue *queue);

/* `fence` follows the last read. */
void gst_scint_input_clear(GstScintInput *input, ScintFence *fence);
