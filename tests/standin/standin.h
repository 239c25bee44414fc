/* How tests watch and steer the stand-in, and act as the hardware around it. */
#pragma once

#include <nvbufsurface.h>

#include "core/common.h"

G_BEGIN_DECLS

typedef struct {
  NvBufSurfaceMemType default_type;
  int pitch_excess; /* added to the pitch of new surfaces */
  bool egl_fails;
  int live_surfaces, registrations; /* the second only ever grows */
} Standin;

STANDIN_API extern Standin standin;

/* Between a plane and host memory, in a stream that waits for nobody, as another engine would. */
STANDIN_API void standin_copy(NvBufSurface *surface, int plane, void *host, size_t host_pitch,
                              size_t row_bytes, size_t rows, bool to_surface);

/* An application's own CUDA work. */
STANDIN_API void *standin_stream(void);
STANDIN_API void standin_queue_copy(void *stream, void *to, size_t to_pitch, const void *from,
                                    size_t from_pitch, size_t row_bytes, size_t rows);
STANDIN_API void standin_finish(void *stream);

G_END_DECLS
