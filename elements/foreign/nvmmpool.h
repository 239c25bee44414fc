/* Buffers for Jetson's encoders and displays: one pitch-layout NvBufSurface in each. */
#pragma once

#include <gst/gst.h>

#include "core/backend.h"

G_DECLARE_FINAL_TYPE(GstScintNvmmPool, gst_scint_nvmm_pool, GST, SCINT_NVMM_POOL, GstBufferPool)

GstBufferPool *gst_scint_nvmm_pool_new(ScintDevice device);
