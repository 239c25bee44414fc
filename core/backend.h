/* What a back end supplies: memory, ordering, and the loops of each operator. */
#pragma once

#include "core/image.h"
#include "core/records.h"

G_BEGIN_DECLS

typedef struct ScintBackend ScintBackend;
typedef struct ScintQueue ScintQueue;
typedef struct ScintWorkspace ScintWorkspace;
typedef struct ScintTransfer ScintTransfer;
typedef struct ScintRescale ScintRescale;
typedef struct ScintMeasurement ScintMeasurement;
typedef struct ScintDrawing ScintDrawing;
typedef struct ScintFootprint ScintFootprint;
typedef struct ScintSweep ScintSweep;
typedef struct ScintFusion ScintFusion;
typedef struct ScintPointwise ScintPointwise;
typedef struct ScintStencil ScintStencil;
typedef struct ScintFlatField ScintFlatField;
typedef struct ScintReconstruction ScintReconstruction;
typedef struct ScintScaleSpace ScintScaleSpace;
typedef struct ScintCensus ScintCensus;
typedef struct ScintPeakSearch ScintPeakSearch;
typedef struct ScintBlobSearch ScintBlobSearch;
typedef struct ScintProjection ScintProjection;
typedef struct ScintFft ScintFft;
typedef struct ScintFourier ScintFourier;
typedef struct ScintSlices ScintSlices;
typedef struct ScintBatch ScintBatch;
typedef struct ScintStep ScintStep;
typedef struct ScintBackProjection ScintBackProjection;
typedef struct ScintDeposit ScintDeposit;

typedef struct {
  const ScintBackend *backend;
  int id;
} ScintDevice;

typedef enum { SCINT_ON_DEVICE, SCINT_ON_HOST } ScintPlace;

/* Entries that take a queue or a workspace record a failure there, and do nothing after one.
 * What a `prepare` entry returns belongs to the workspace, and is the `state` of its partner. */
struct ScintBackend {
  const char *name;

  /* Host memory comes zeroed, and is pinned where that speeds up copies. */
  void *(*alloc)(ScintQueue *queue, ScintPlace place, size_t bytes);
  void (*free)(ScintDevice device, ScintPlace place, void *memory);
  void (*zero)(ScintQueue *queue, void *memory, size_t bytes);
  void (*copy)(ScintQueue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch,
               size_t row_bytes, size_t rows);

  /* All NULL where the device is the host, and work is over when its call returns. */
  bool (*probe)(int device_id, GError **error);
  void *(*stream_new)(ScintQueue *queue);
  void (*stream_free)(ScintQueue *queue);
  void (*stream_finish)(ScintQueue *queue);
  void (*stream_wait)(ScintQueue *queue, void *event);
  void *(*event_new)(ScintQueue *queue);
  void (*event_free)(ScintDevice device, void *event);
  void (*event_record)(ScintQueue *queue, void *event);
  bool (*event_is_done)(ScintDevice device, void *event);
  bool (*event_finish)(ScintDevice device, void *event, GError **error);
  void (*begin_range)(const char *name); /* for profilers, on this thread */
  void (*end_range)(void);
  char *(*describe)(int device_id);
  void *(*context)(ScintQueue *queue);
  bool (*shares_memory)(ScintQueue *queue); /* with the host, so that kernels may use its copy */
  bool (*reaches)(ScintQueue *queue,
                  const void *memory); /* others', from a kernel, at full speed */
  void (*copy_from_array)(ScintQueue *queue, void *to, size_t to_pitch, void *array,
                          size_t row_bytes, size_t rows);

  void (*transfer)(ScintQueue *queue, const ScintTransfer *transfer);
  void (*rescale)(ScintQueue *queue, const ScintRescale *rescale);
  void (*measure_range)(ScintQueue *queue, const ScintMeasurement *measurement);
  void (*take_census)(ScintQueue *queue, const ScintCensus *census);
  void (*draw)(ScintQueue *queue, const ScintDrawing *drawing);

  void *(*prepare_sweep)(ScintWorkspace *workspace, const ScintFootprint *footprint,
                         ScintSample sample);
  void (*sweep)(ScintQueue *queue, void *state, const ScintSweep *sweep);

  /* Optional: whether one pass is the faster way, and that pass. */
  bool (*fuses)(const ScintFusion *fusion, ScintSample sample);
  void (*morph_fused)(ScintQueue *queue, const ScintFusion *fusion, const ScintImage *from,
                      const ScintImage *to);

  void (*pointwise)(ScintQueue *queue, const ScintPointwise *pointwise);
  void (*stencil)(ScintQueue *queue, const ScintStencil *stencil);
  void (*flat_field)(ScintQueue *queue, const ScintFlatField *op);

  void *(*prepare_reconstruction)(ScintWorkspace *workspace, int width, int height);
  void (*reconstruct)(ScintQueue *queue, void *state, const ScintReconstruction *reconstruction);

  void *(*prepare_keypoints)(ScintWorkspace *workspace, const ScintScaleSpace *space);
  void (*find_keypoints)(ScintQueue *queue, void *state, const ScintImage *image,
                         ScintResultsHeader *results);

  void *(*prepare_peaks)(ScintWorkspace *workspace, const ScintPeakSearch *search);
  void (*find_peaks)(ScintQueue *queue, void *state, const ScintImage *image,
                     ScintResultsHeader *results);

  void *(*prepare_blobs)(ScintWorkspace *workspace, const ScintBlobSearch *search);
  void (*find_blobs)(ScintQueue *queue, void *state, const ScintImage *image,
                     ScintResultsHeader *results);

  void *(*prepare_projection)(ScintWorkspace *workspace, const ScintProjection *projection);
  void (*project)(ScintQueue *queue, void *state, const ScintImage *image,
                  const ScintImage *sinogram);

  void *(*prepare_fft)(ScintWorkspace *workspace, const ScintFft *shape);
  void (*fft)(ScintQueue *queue, void *state, void *from, void *to);
  void (*fourier_step)(ScintQueue *queue, const ScintFourier *fourier);

  void (*store_slices)(ScintQueue *queue, const ScintSlices *slices);
  void (*cast)(ScintQueue *queue, const ScintBatch *batch);
  void (*blend_slices)(ScintQueue *queue, const ScintBatch *batch, int view, const ScintImage *to);

  void (*take_step)(ScintQueue *queue, const ScintStep *step);
  void (*back_project)(ScintQueue *queue, const ScintBackProjection *back);
  void (*deposit)(ScintQueue *queue, const ScintDeposit *deposit);
};

/* These two are exported for the tests of operators that have no element of their own. */
SCINT_EXPORT extern const ScintBackend scint_cpu_backend;

/* NULL in a build without CUDA. */
SCINT_EXPORT const ScintBackend *scint_cuda_backend(void);

static inline bool scint_device_is_host(ScintDevice device) {
  return !device.backend->stream_new;
}

static inline bool scint_device_equal(ScintDevice a, ScintDevice b) {
  return a.backend == b.backend && a.id == b.id;
}

G_END_DECLS
