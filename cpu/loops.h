/* The CPU back end's entries; see ScintBackend for their contracts. */
#pragma once

#include <omp.h>

#include "core/workspace.h"

/* Built once for each instruction set, and chosen at load time. Arm always has its vectors. */
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__)
#define SCINT_VECTORISED
#else
#define SCINT_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#endif

/* Scratch memory for each thread of a parallel loop that runs with num_threads(threads). */
typedef struct {
  uint8_t *memory;
  size_t bytes_each;
  int threads;
} ScintThreadScratch;

ScintThreadScratch scint_thread_scratch(ScintWorkspace *workspace, size_t bytes_each);

static inline void *scint_own_scratch(const ScintThreadScratch *scratch) {
  return scratch->memory + omp_get_thread_num() * scratch->bytes_each;
}

void scint_cpu_copy(ScintQueue *queue, void *to, size_t to_pitch, const void *from,
                    size_t from_pitch, size_t row_bytes, size_t rows);
void scint_cpu_transfer(ScintQueue *queue, const ScintTransfer *transfer);
void scint_cpu_rescale(ScintQueue *queue, const ScintRescale *rescale);
void scint_cpu_measure_range(ScintQueue *queue, const ScintMeasurement *measurement);
void scint_cpu_take_census(ScintQueue *queue, const ScintCensus *census);
void scint_cpu_draw(ScintQueue *queue, const ScintDrawing *drawing);
void *scint_cpu_prepare_sweep(ScintWorkspace *workspace, const ScintFootprint *footprint,
                              ScintSample sample);
void scint_cpu_sweep(ScintQueue *queue, void *state, const ScintSweep *sweep);
void scint_cpu_pointwise(ScintQueue *queue, const ScintPointwise *pointwise);
void scint_cpu_stencil(ScintQueue *queue, const ScintStencil *stencil);
void scint_cpu_flat_field(ScintQueue *queue, const ScintFlatField *op);
void *scint_cpu_prepare_reconstruction(ScintWorkspace *workspace, int width, int height);
void scint_cpu_reconstruct(ScintQueue *queue, void *state,
                           const ScintReconstruction *reconstruction);
void *scint_cpu_prepare_keypoints(ScintWorkspace *workspace, const ScintScaleSpace *space);
void scint_cpu_find_keypoints(ScintQueue *queue, void *state, const ScintImage *image,
                              ScintResultsHeader *results);
void *scint_cpu_prepare_peaks(ScintWorkspace *workspace, const ScintPeakSearch *search);
void scint_cpu_find_peaks(ScintQueue *queue, void *state, const ScintImage *image,
                          ScintResultsHeader *results);
void *scint_cpu_prepare_blobs(ScintWorkspace *workspace, const ScintBlobSearch *search);
void scint_cpu_find_blobs(ScintQueue *queue, void *state, const ScintImage *image,
                          ScintResultsHeader *results);
void *scint_cpu_prepare_projection(ScintWorkspace *workspace, const ScintProjection *projection);
void scint_cpu_project(ScintQueue *queue, void *state, const ScintImage *image,
                       const ScintImage *sinogram);
void *scint_cpu_prepare_fft(ScintWorkspace *workspace, const ScintFft *shape);
void scint_cpu_fft(ScintQueue *queue, void *state, void *from, void *to);
void scint_cpu_fourier_step(ScintQueue *queue, const ScintFourier *fourier);
void scint_cpu_store_slices(ScintQueue *queue, const ScintSlices *slices);
void scint_cpu_cast(ScintQueue *queue, const ScintBatch *batch);
void scint_cpu_blend_slices(ScintQueue *queue, const ScintBatch *batch, int view,
                            const ScintImage *to);
void scint_cpu_take_step(ScintQueue *queue, const ScintStep *step);
void scint_cpu_back_project(ScintQueue *queue, const ScintBackProjection *back);
void scint_cpu_deposit(ScintQueue *queue, const ScintDeposit *deposit);
