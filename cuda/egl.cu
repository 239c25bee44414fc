#include "core/egl.h"

#include <cudaEGL.h>

#include "cuda/launch.cuh"

ScintEglFrame scint_egl_register(ScintQueue *queue, void *image) {
  CUgraphicsResource resource = nullptr;
  CUeglFrame mapped = {};
  if (!scint::attempt(queue, "registering an NVMM surface", [&] {
        return cudaError_t(
            cuGraphicsEGLRegisterImage(&resource, image, CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE));
      }))
    return {};
  ScintEglFrame frame = {};
  frame.resource = resource;
  if (!scint::attempt(queue, "mapping an NVMM surface", [&] {
        return cudaError_t(cuGraphicsResourceGetMappedEglFrame(&mapped, resource, 0, 0));
      })) {
    scint_egl_unregister(queue->device, &frame);
    return {};
  }
  frame.in_arrays = mapped.frameType == CU_EGL_FRAME_TYPE_ARRAY;
  frame.n_planes = MIN(mapped.planeCount, G_N_ELEMENTS(mapped.frame.pPitch));
  for (size_t i = 0; i < frame.n_planes; i++)
    frame.planes[i] = frame.in_arrays ? mapped.frame.pArray[i] : mapped.frame.pPitch[i];
  return frame;
}

void scint_egl_unregister(ScintDevice device, const ScintEglFrame *frame) {
  const scint::DeviceScope scope(device.id);
  scint::log_failure(
      cudaError_t(cuGraphicsUnregisterResource(static_cast<CUgraphicsResource>(frame->resource))),
      "releasing an NVMM surface");
}
