/* Ordered work on one device, and the fences that order queues against each other. */
#pragma once

#include "core/backend.h"
#include "core/picture.h"

G_BEGIN_DECLS

/* One thread at a time uses a queue. */
struct ScintQueue {
  ScintDevice device;
  void *stream;
  GError *error; /* the first failure; later work is skipped until it is taken */
  GAsyncQueue *spare_fences;
};

/* A point in a queue. Any thread may use one, also after the queue has gone. NULL is a fence that
 * has been passed. */
typedef struct ScintFence ScintFence;

/* A failure to open shows in the first scint_queue_check(). */
ScintQueue *scint_queue_new(ScintDevice device);
void scint_queue_free(ScintQueue *queue);

/* Makes *queue one for this device, keeping the one there if it is. */
ScintQueue *scint_queue_ensure(ScintQueue **queue, ScintDevice device);

#define SCINT_QUEUE_FAIL(queue, ...)                                                               \
  ((void)((queue)->error || SCINT_FAIL(&(queue)->error, __VA_ARGS__)))

/* Hands over a recorded failure, once the work that did start has stopped touching memory. */
bool scint_queue_check(ScintQueue *queue, GError **error);

void scint_queue_finish(ScintQueue *queue);
ScintFence *scint_queue_fence(ScintQueue *queue);

/* Follows the work now in somebody else's stream. NULL on failure. */
ScintFence *scint_fence_after_stream(ScintDevice device, void *stream, GError **error);

/* Copies the rows that `shape` describes. */
void scint_queue_copy_planes(ScintQueue *queue, const ScintPlanes *to, const ScintPlanes *from,
                             const ScintLayout *shape);

/* As much as `to` holds, of the same type. */
void scint_queue_copy_image(ScintQueue *queue, const ScintImage *to, const ScintImage *from);

/* Later work in the queue follows the fence. The host does not wait. */
void scint_queue_wait(ScintQueue *queue, ScintFence *fence);

ScintFence *scint_fence_ref(ScintFence *fence);
void scint_fence_unref(ScintFence *fence);
bool scint_fence_is_done(ScintFence *fence);
bool scint_fence_finish(ScintFence *fence, GError **error);
bool scint_fences_share_queue(const ScintFence *a, const ScintFence *b);

G_END_DECLS
