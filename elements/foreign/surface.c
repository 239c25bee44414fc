/* A surface has one slot for an EGL image, however many branches of a tee read it. So its users
 * are counted across all elements, and the last one unmaps it. */
#include "elements/foreign/surface.h"

typedef struct {
  int users;
  bool mapped_by_us;
  ScintDevice device;
  ScintEglFrame frame;
} Registration;

static GMutex lock;
static GHashTable *registrations; /* by surfaceList, which copies of a descriptor share */

static void unmap(NvBufSurface *surface, const Registration *registration) {
  if (registration->mapped_by_us && NvBufSurfaceUnMapEglImage(surface, 0) != 0)
    g_debug("NvBufSurfaceUnMapEglImage failed");
}

static Registration *register_surface(NvBufSurface *surface, ScintQueue *queue, GError **error) {
  void **image = &surface->surfaceList->mappedAddr.eglImage;
  Registration made = {.mapped_by_us = !*image, .device = queue->device};
  if (made.mapped_by_us && NvBufSurfaceMapEglImage(surface, 0) != 0) {
    (void)SCINT_FAIL(
        error, DEVICE,
        "An NVMM surface cannot be mapped through EGL. In a remote shell, unset DISPLAY; "
        "or have nvvidconv deliver plain video/x-raw.");
    return NULL;
  }
  made.frame = scint_egl_register(queue, *image);
  if (scint_queue_check(queue, error))
    return g_memdup2(&made, sizeof made);
  unmap(surface, &made);
  return NULL;
}

const ScintEglFrame *gst_scint_surface_acquire(NvBufSurface *surface, ScintQueue *queue,
                                               GError **error) {
  SCINT_HOLD(&lock);
  if (!registrations)
    registrations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  Registration *registration = g_hash_table_lookup(registrations, surface->surfaceList);
  if (!registration) {
    if (!(registration = register_surface(surface, queue, error)))
      return NULL;
    g_hash_table_insert(registrations, surface->surfaceList, registration);
  }
  registration->users++;
  return &registration->frame;
}

void gst_scint_surface_release(NvBufSurface *surface) {
  SCINT_HOLD(&lock);
  Registration *registration = g_hash_table_lookup(registrations, surface->surfaceList);
  if (--registration->users > 0)
    return;
  scint_egl_unregister(registration->device, &registration->frame);
  unmap(surface, registration);
  g_hash_table_remove(registrations, surface->surfaceList);
}
