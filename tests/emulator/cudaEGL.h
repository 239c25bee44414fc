/* The driver's EGL calls, which the stand-in for NVMM implements. */
#pragma once

enum CUresult { CUDA_SUCCESS };
enum { CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE };
enum CUeglFrameType { CU_EGL_FRAME_TYPE_ARRAY, CU_EGL_FRAME_TYPE_PITCH };

using EGLImageKHR = void *;
using CUarray = struct EmulatedArray *;
using CUgraphicsResource = struct EmulatedResource *;

struct CUeglFrame {
  union {
    CUarray pArray[3];
    void *pPitch[3];
  } frame;
  unsigned planeCount;
  CUeglFrameType frameType;
};

CUresult cuGraphicsEGLRegisterImage(CUgraphicsResource *resource, EGLImageKHR image,
                                    unsigned flags);
CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame *frame, CUgraphicsResource resource,
                                             unsigned index, unsigned level);
CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource);
