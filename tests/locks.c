/* Tells ThreadSanitizer of the order that GLib's locks and GStreamer's reference counts impose.
 * They are futexes and atomics in libraries that it has not instrumented. Linked into each suite.
 */
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name)                                                                                 \
  ({                                                                                               \
    static typeof(name) *real;                                                                     \
    if (!real)                                                                                     \
      real = dlsym(RTLD_NEXT, #name);                                                              \
    real;                                                                                          \
  })

#pragma GCC visibility push(default)

void g_mutex_lock(GMutex *mutex) {
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex) {
  const gboolean locked = REAL(g_mutex_trylock)(mutex);
  if (locked)
    __tsan_acquire(mutex);
  return locked;
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  __tsan_release(mutex);
  const gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

/* Whoever drops the last reference comes after all the others. */
static void drop_reference(void *object) {
  __tsan_release(object);
  __tsan_acquire(object);
}

void g_atomic_rc_box_release_full(void *mem_block, GDestroyNotify clear_func) {
  drop_reference(mem_block);
  REAL(g_atomic_rc_box_release_full)(mem_block, clear_func);
}

void gst_mini_object_unref(GstMiniObject *mini_object) {
  drop_reference(mini_object);
  REAL(gst_mini_object_unref)(mini_object);
}

void g_async_queue_push(GAsyncQueue *queue, void *data) {
  __tsan_release(data);
  REAL(g_async_queue_push)(queue, data);
}

void *g_async_queue_try_pop(GAsyncQueue *queue) {
  void *data = REAL(g_async_queue_try_pop)(queue);
  if (data)
    __tsan_acquire(data);
  return data;
}

typedef struct {
  GFunc function;
  void *user_data;
} Work;

static void work_on(void *data, void *closure) {
  __tsan_acquire(data);
  Work *work = closure;
  work->function(data, work->user_data);
  __tsan_release(work);
}

GThreadPool *g_thread_pool_new(GFunc func, void *user_data, int max_threads, gboolean exclusive,
                               GError **error) {
  return REAL(g_thread_pool_new)(work_on, g_memdup2(&(Work){func, user_data}, sizeof(Work)),
                                 max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, void *data, GError **error) {
  __tsan_release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_) {
  void *work = pool->user_data;
  REAL(g_thread_pool_free)(pool, immediate, wait_);
  __tsan_acquire(work);
}
