/* The CUDA back end's entries; see ScintBackend for their contracts. */
#pragma once

#include <cuda_runtime.h>

#include "core/workspace.h"

namespace scint {

/* Whether this build holds code that the current device can run. */
cudaError_t check_kernels();

void transfer(ScintQueue *queue, const ScintTransfer *transfer);
void rescale(ScintQueue *queue, const ScintRescale *rescale);
void measure_range(ScintQueue *queue, const ScintMeasurement *measurement);
void take_census(ScintQueue *queue, const ScintCensus *census);
void draw(ScintQueue *queue, const ScintDrawing *drawing);
void *prepare_sweep(ScintWorkspace *workspace, const ScintFootprint *footprint, ScintSample sample);
void sweep(ScintQueue *queue, void *state, const ScintSweep *sweep);
bool fuses(const ScintFusion *fusion, ScintSample sample);
void morph_fused(ScintQueue *queue, const ScintFusion *fusion, const ScintImage *from,
                 const ScintImage *to);
void pointwise(ScintQueue *queue, const ScintPointwise *pointwise);
void stencil(ScintQueue *queue, const ScintStencil *stencil);
void flat_field(ScintQueue *queue, const ScintFlatField *op);
void *prepare_reconstruction(ScintWorkspace *workspace, int width, int height);
void reconstruct(ScintQueue *queue, void *state, const ScintReconstruction *reconstruction);
void *prepare_keypoints(ScintWorkspace *workspace, const ScintScaleSpace *space);
void find_keypoints(ScintQueue *queue, void *state, const ScintImage *image,
                    ScintResultsHeader *results);
void *prepare_peaks(ScintWorkspace *workspace, const ScintPeakSearch *search);
void find_peaks(ScintQueue *queue, void *state, const ScintImage *image,
                ScintResultsHeader *results);
void *prepare_blobs(ScintWorkspace *workspace, const ScintBlobSearch *search);
void find_blobs(ScintQueue *queue, void *state, const ScintImage *image,
                ScintResultsHeader *results);
void *prepare_projection(ScintWorkspace *workspace, const ScintProjection *projection);
void project(ScintQueue *queue, void *state, const ScintImage *image, const ScintImage *sinogram);
void *prepare_fft(ScintWorkspace *workspace, const ScintFft *shape);
void fft(ScintQueue *queue, void *state, void *from, void *to);
void fourier_step(ScintQueue *queue, const ScintFourier *fourier);
void store_slices(ScintQueue *queue, const ScintSlices *slices);
void cast(ScintQueue *queue, const ScintBatch *batch);
void blend_slices(ScintQueue *queue, const ScintBatch *batch, int view, const ScintImage *to);
void take_step(ScintQueue *queue, const ScintStep *step);
void back_project(ScintQueue *queue, const ScintBackProjection *back);
void deposit(ScintQueue *queue, const ScintDeposit *deposit);

} // namespace scint
