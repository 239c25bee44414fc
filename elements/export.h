/* Output in another library's device memory. */
#pragma once

#include "elements/foreign/kind.h"
#include "elements/memory.h"

typedef struct {
  const GstScintForeignKind *kind; /* NULL while the output is ours */
  GstCaps *caps;
  GstBufferPool *pool;
  ScintQueue *queue;
} GstScintExporter;

/* One buffer, for the length of a chain call. */
typedef struct {
  GstBuffer *buffer;
  ScintLoan loan;
  bool suits_kernels;
} GstScintExport;

void gst_scint_exporter_set_caps(GstScintExporter *exporter, GstCaps *caps);
void gst_scint_exporter_clear(GstScintExporter *exporter);

/* The export starts zeroed, and is cleared whatever this returns. */
bool gst_scint_export_begin(GstScintExporter *exporter, const GstScintOwner *owner,
                            const ScintFormat *format, const ScintLayout *shape,
                            GstScintExport *export, GError **error);

/* Copies `frame` into it or, without one, waits for the kernels that wrote it. Gives the buffer
 * once it is complete, because its consumers know nothing of our fences. */
GstBuffer *gst_scint_export_finish(GstScintExporter *exporter, GstScintExport *export,
                                   GstMemory *frame, ScintFence *fence, GError **error);

void gst_scint_export_clear(GstScintExport *export);
