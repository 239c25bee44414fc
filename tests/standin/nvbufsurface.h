/* A stand-in for the part of NVIDIA's surface library that Scint uses. The names are that
 * library's. The layout and the numbers are on purpose not, so that nothing can depend on them. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STANDIN_API __attribute__((visibility("default")))

typedef enum {
  NVBUF_MEM_DEFAULT = 10,
  NVBUF_MEM_SURFACE_ARRAY,
  NVBUF_MEM_CUDA_DEVICE,
  NVBUF_MEM_CUDA_PINNED,
  NVBUF_MEM_CUDA_UNIFIED,
  NVBUF_MEM_HANDLE,
} NvBufSurfaceMemType;

typedef enum { NVBUF_LAYOUT_PITCH = 20, NVBUF_LAYOUT_BLOCK_LINEAR } NvBufSurfaceLayout;

typedef enum {
  NVBUF_COLOR_FORMAT_GRAY8 = 30,
  NVBUF_COLOR_FORMAT_RGBA,
  NVBUF_COLOR_FORMAT_NV12,
  NVBUF_COLOR_FORMAT_NV12_ER,
  NVBUF_COLOR_FORMAT_NV12_709,
  NVBUF_COLOR_FORMAT_NV12_709_ER,
  NVBUF_COLOR_FORMAT_NV12_2020,
} NvBufSurfaceColorFormat;

typedef struct {
  uint32_t pitch[4], offset[4], width[4], height[4], bytesPerPix[4];
  uint32_t num_planes;
} NvBufSurfacePlaneParams;

typedef struct {
  struct {
    void *eglImage;
  } mappedAddr;
  void *dataPtr;
  uint64_t bufferDesc;
  NvBufSurfacePlaneParams planeParams;
  NvBufSurfaceLayout layout;
  NvBufSurfaceColorFormat colorFormat;
  uint32_t width, height;
} NvBufSurfaceParams;

typedef struct {
  NvBufSurfaceParams *surfaceList;
  NvBufSurfaceMemType memType;
  uint32_t numFilled, batchSize, gpuId;
} NvBufSurface;

typedef struct {
  NvBufSurfaceMemType memType;
  NvBufSurfaceLayout layout;
  NvBufSurfaceColorFormat colorFormat;
  uint32_t width, height, gpuId;
} NvBufSurfaceCreateParams;

STANDIN_API int NvBufSurfaceCreate(NvBufSurface **surface, uint32_t batch,
                                   NvBufSurfaceCreateParams *wanted);
STANDIN_API int NvBufSurfaceDestroy(NvBufSurface *surface);
STANDIN_API int NvBufSurfaceMapEglImage(NvBufSurface *surface, int index);
STANDIN_API int NvBufSurfaceUnMapEglImage(NvBufSurface *surface, int index);

#ifdef __cplusplus
}
#endif
