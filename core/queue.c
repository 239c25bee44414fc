#include "core/queue.h"

struct ScintFence {
  int references;
  int done; /* remembered, to spare driver calls */
  ScintDevice device;
  void *event;
  GAsyncQueue *home; /* where it returns to; also identifies its queue */
};

static void destroy_fence(void *data) {
  ScintFence *fence = data;
  fence->device.backend->event_free(fence->device, fence->event);
  g_free(fence);
}

ScintQueue *scint_queue_new(ScintDevice device) {
  ScintQueue *queue = g_new0(ScintQueue, 1);
  queue->device = device;
  queue->spare_fences = g_async_queue_new_full(destroy_fence);
  if (!scint_device_is_host(device))
    queue->stream = device.backend->stream_new(queue);
  return queue;
}

void scint_queue_free(ScintQueue *queue) {
  scint_queue_finish(queue);
  if (queue->stream)
    queue->device.backend->stream_free(queue);
  g_async_queue_unref(queue->spare_fences);
  g_clear_error(&queue->error);
  g_free(queue);
}

ScintQueue *scint_queue_ensure(ScintQueue **queue, ScintDevice device) {
  if (*queue && !scint_device_equal((*queue)->device, device))
    g_clear_pointer(queue, scint_queue_free);
  if (!*queue)
    *queue = scint_queue_new(device);
  return *queue;
}

bool scint_queue_check(ScintQueue *queue, GError **error) {
  if (!queue->error)
    return true;
  scint_queue_finish(queue);
  /* Without a stream, work would fall onto the default one: such a queue stays failed. */
  const bool usable = queue->stream || scint_device_is_host(queue->device);
  g_propagate_error(error, usable ? g_steal_pointer(&queue->error) : g_error_copy(queue->error));
  return false;
}

void scint_queue_finish(ScintQueue *queue) {
  if (queue->stream)
    queue->device.backend->stream_finish(queue);
}

ScintFence *scint_queue_fence(ScintQueue *queue) {
  if (!queue->stream || queue->error)
    return NULL;
  ScintFence *fence = g_async_queue_try_pop(queue->spare_fences);
  if (!fence) {
    void *event = queue->device.backend->event_new(queue);
    if (!event)
      return NULL;
    fence = g_new(ScintFence, 1);
    *fence = (ScintFence){.device = queue->device, .event = event, .home = queue->spare_fences};
  }
  g_async_queue_ref(fence->home);
  fence->references = 1;
  fence->done = false;
  queue->device.backend->event_record(queue, fence->event);
  return fence;
}

ScintFence *scint_fence_after_stream(ScintDevice device, void *stream, GError **error) {
  ScintQueue borrowed = {device, stream, NULL, g_async_queue_new_full(destroy_fence)};
  ScintFence *fence = scint_queue_fence(&borrowed);
  if (borrowed.error) {
    g_clear_pointer(&fence, scint_fence_unref);
    g_propagate_error(error, borrowed.error);
  }
  g_async_queue_unref(borrowed.spare_fences);
  return fence;
}

void scint_queue_copy_planes(ScintQueue *queue, const ScintPlanes *to, const ScintPlanes *from,
                             const ScintLayout *shape) {
  for (size_t i = 0; i < shape->n_planes && !queue->error; i++)
    queue->device.backend->copy(queue, to->data[i], to->pitch[i], from->data[i], from->pitch[i],
                                shape->planes[i].row_bytes, shape->planes[i].rows);
}

static bool known_done(ScintFence *fence) {
  return !fence || g_atomic_int_get(&fence->done);
}

void scint_queue_wait(ScintQueue *queue, ScintFence *fence) {
  if (!known_done(fence) && fence->home != queue->spare_fences)
    queue->device.backend->stream_wait(queue, fence->event);
}

ScintFence *scint_fence_ref(ScintFence *fence) {
  if (fence)
    g_atomic_int_inc(&fence->references);
  return fence;
}

void scint_fence_unref(ScintFence *fence) {
  if (!fence || !g_atomic_int_dec_and_test(&fence->references))
    return;
  GAsyncQueue *home = fence->home;
  g_async_queue_push(home, fence);
  g_async_queue_unref(home);
}

bool scint_fence_is_done(ScintFence *fence) {
  if (!known_done(fence) && fence->device.backend->event_is_done(fence->device, fence->event))
    g_atomic_int_set(&fence->done, true);
  return known_done(fence);
}

bool scint_fence_finish(ScintFence *fence, GError **error) {
  if (!known_done(fence) && fence->device.backend->event_finish(fence->device, fence->event, error))
    g_atomic_int_set(&fence->done, true);
  return known_done(fence);
}

bool scint_fences_share_queue(const ScintFence *a, const ScintFence *b) {
  return a->home == b->home;
}

void scint_queue_copy_image(ScintQueue *queue, const ScintImage *to, const ScintImage *from) {
  queue->device.backend->copy(queue, to->data, to->pitch, from->data, from->pitch,
                              (size_t)scint_sample_size(to->sample) * to->width, to->height);
}
