/* Surfaces backed by CUDA memory and CUDA arrays, real or emulated, and the driver's EGL calls over
 * them. Any call out of order ends the program. */
#include "tests/standin/standin.h"

#include <cudaEGL.h>
#include <mutex>
#include <set>

#include "cuda/driver.cuh"

Standin standin = {NVBUF_MEM_SURFACE_ARRAY, 0, false, 0, 0};

#define CHECK(call) g_assert_cmpint((call), ==, cudaSuccess)

namespace {

struct Surface {
  NvBufSurface descriptor;
  NvBufSurfaceParams frame;
  NvBufSurfaceMemType type;
  uint8_t *pixels;
  cudaArray_t arrays[2];
  int registrations;
};

std::mutex lock;
std::set<const void *> surfaces;

/* A surface's address serves as its descriptor, its EGL image and its graphics resource. */
Surface *known(void *handle) {
  g_assert_true(surfaces.count(handle));
  return static_cast<Surface *>(handle);
}

Surface *known_in_context(void *handle) {
  CUcontext context = nullptr;
  CHECK(scint::current_context(&context));
  g_assert_nonnull(context);
  return known(handle);
}

size_t lay_out(NvBufSurfaceParams &frame) {
  NvBufSurfacePlaneParams &planes = frame.planeParams;
  planes.num_planes = frame.colorFormat >= NVBUF_COLOR_FORMAT_NV12 ? 2 : 1;
  size_t bytes = 0;
  for (uint32_t i = 0; i < planes.num_planes; i++) {
    planes.width[i] = (frame.width + i) >> i;
    planes.height[i] = (frame.height + i) >> i;
    planes.bytesPerPix[i] = frame.colorFormat == NVBUF_COLOR_FORMAT_RGBA ? 4 : 1 + i;
    planes.pitch[i] =
        (planes.width[i] * planes.bytesPerPix[i] + 255) / 256 * 256 + standin.pitch_excess;
    planes.offset[i] = bytes + size_t(512) * i;
    bytes = planes.offset[i] + size_t(planes.pitch[i]) * planes.height[i];
  }
  return bytes;
}

void allocate(Surface &surface, size_t bytes) {
  const NvBufSurfacePlaneParams &planes = surface.frame.planeParams;
  void *pixels = nullptr;
  if (surface.frame.layout == NVBUF_LAYOUT_BLOCK_LINEAR) {
    for (uint32_t i = 0; i < planes.num_planes; i++) {
      const int size = int(planes.bytesPerPix[i]);
      const cudaChannelFormatDesc format = {8, size > 1 ? 8 : 0, size > 2 ? 8 : 0, size > 2 ? 8 : 0,
                                            cudaChannelFormatKindUnsigned};
      CHECK(cudaMallocArray(&surface.arrays[i], &format, planes.width[i], planes.height[i]));
    }
    return;
  }
  CHECK(surface.type == NVBUF_MEM_CUDA_PINNED    ? cudaMallocHost(&pixels, bytes)
        : surface.type == NVBUF_MEM_CUDA_UNIFIED ? cudaMallocManaged(&pixels, bytes)
                                                 : cudaMalloc(&pixels, bytes));
  CHECK(cudaMemsetAsync(pixels, 0xff, bytes, cudaStream_t(standin_stream())));
  standin_finish(standin_stream());
  surface.pixels = static_cast<uint8_t *>(pixels);
}

} // namespace

int NvBufSurfaceCreate(NvBufSurface **made, uint32_t batch, NvBufSurfaceCreateParams *wanted) {
  const std::lock_guard<std::mutex> guard(lock);
  g_assert_true(wanted->memType >= NVBUF_MEM_DEFAULT && wanted->layout >= NVBUF_LAYOUT_PITCH &&
                wanted->colorFormat >= NVBUF_COLOR_FORMAT_GRAY8);
  CHECK(cudaSetDevice(int(wanted->gpuId)));
  Surface *surface = new Surface{};
  surface->descriptor = {&surface->frame, wanted->memType, 0, batch, wanted->gpuId};
  surface->type = wanted->memType == NVBUF_MEM_DEFAULT ? standin.default_type : wanted->memType;
  NvBufSurfaceParams &frame = surface->frame;
  frame.layout = wanted->layout;
  frame.colorFormat = wanted->colorFormat;
  frame.width = wanted->width;
  frame.height = wanted->height;
  allocate(*surface, lay_out(frame));
  const bool has_file = surface->type == NVBUF_MEM_SURFACE_ARRAY;
  frame.dataPtr = has_file ? reinterpret_cast<void *>(0xbad0) : surface->pixels;
  frame.bufferDesc = has_file ? 1000 : 0;
  surfaces.insert(surface);
  standin.live_surfaces++;
  *made = &surface->descriptor;
  return 0;
}

int NvBufSurfaceDestroy(NvBufSurface *descriptor) {
  const std::lock_guard<std::mutex> guard(lock);
  Surface *surface = known(descriptor);
  g_assert_null(surface->frame.mappedAddr.eglImage);
  if (surface->pixels)
    CHECK(surface->type == NVBUF_MEM_CUDA_PINNED ? cudaFreeHost(surface->pixels)
                                                 : cudaFree(surface->pixels));
  for (cudaArray_t array : surface->arrays)
    if (array)
      CHECK(cudaFreeArray(array));
  surfaces.erase(surface);
  standin.live_surfaces--;
  delete surface;
  return 0;
}

int NvBufSurfaceMapEglImage(NvBufSurface *descriptor, int index) {
  const std::lock_guard<std::mutex> guard(lock);
  Surface *surface = known(descriptor);
  g_assert_true(index == 0 && surface->type == NVBUF_MEM_SURFACE_ARRAY &&
                !surface->frame.mappedAddr.eglImage);
  if (standin.egl_fails)
    return -1;
  surface->frame.mappedAddr.eglImage = surface;
  return 0;
}

int NvBufSurfaceUnMapEglImage(NvBufSurface *descriptor, int index) {
  const std::lock_guard<std::mutex> guard(lock);
  Surface *surface = known(descriptor);
  g_assert_true(index == 0 && surface->frame.mappedAddr.eglImage && surface->registrations == 0);
  surface->frame.mappedAddr.eglImage = nullptr;
  return 0;
}

CUresult cuGraphicsEGLRegisterImage(CUgraphicsResource *resource, EGLImageKHR image, unsigned) {
  const std::lock_guard<std::mutex> guard(lock);
  Surface *surface = known_in_context(image);
  g_assert_nonnull(surface->frame.mappedAddr.eglImage);
  surface->registrations++;
  standin.registrations++;
  *resource = static_cast<CUgraphicsResource>(image);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame *frame, CUgraphicsResource resource,
                                             unsigned, unsigned) {
  const std::lock_guard<std::mutex> guard(lock);
  const Surface *surface = known_in_context(resource);
  g_assert_cmpint(surface->registrations, >, 0);
  *frame = {};
  frame->frameType = surface->pixels ? CU_EGL_FRAME_TYPE_PITCH : CU_EGL_FRAME_TYPE_ARRAY;
  frame->planeCount = surface->frame.planeParams.num_planes;
  for (unsigned i = 0; i < frame->planeCount; i++)
    if (surface->pixels)
      frame->frame.pPitch[i] = surface->pixels + surface->frame.planeParams.offset[i];
    else
      frame->frame.pArray[i] = reinterpret_cast<CUarray>(surface->arrays[i]);
  return CUDA_SUCCESS;
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
  const std::lock_guard<std::mutex> guard(lock);
  g_assert_cmpint(known_in_context(resource)->registrations--, >, 0);
  return CUDA_SUCCESS;
}

void *standin_stream(void) {
  static cudaStream_t stream = [] {
    cudaStream_t made = nullptr;
    CHECK(cudaSetDevice(0));
    CHECK(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return made;
  }();
  return stream;
}

void standin_queue_copy(void *stream, void *to, size_t to_pitch, const void *from,
                        size_t from_pitch, size_t row_bytes, size_t rows) {
  CHECK(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes, rows, cudaMemcpyDefault,
                          cudaStream_t(stream)));
}

void standin_finish(void *stream) {
  CHECK(cudaStreamSynchronize(cudaStream_t(stream)));
}

void standin_copy(NvBufSurface *descriptor, int plane, void *host, size_t host_pitch,
                  size_t row_bytes, size_t rows, bool to_surface) {
  const std::lock_guard<std::mutex> guard(lock);
  const Surface *surface = known(descriptor);
  cudaStream_t stream = cudaStream_t(standin_stream());
  const size_t pitch = surface->frame.planeParams.pitch[plane];
  if (!surface->pixels) {
    g_assert_true(to_surface);
    CHECK(cudaMemcpy2DToArrayAsync(surface->arrays[plane], 0, 0, host, host_pitch, row_bytes, rows,
                                   cudaMemcpyDefault, stream));
  } else if (uint8_t *pixels = surface->pixels + surface->frame.planeParams.offset[plane];
             to_surface) {
    standin_queue_copy(stream, pixels, pitch, host, host_pitch, row_bytes, rows);
  } else {
    standin_queue_copy(stream, host, host_pitch, pixels, pitch, row_bytes, rows);
  }
  standin_finish(stream);
}
