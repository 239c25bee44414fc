/* Vincent's method: one scan down the image and one up, then a queue of the pixels that can still
 * spread. It works on floats with a margin, so that no step tests for the border. */
#include "core/reconstruction.h"
#include "cpu/loops.h"

typedef struct {
  ptrdiff_t pitch;
  size_t size;
  float *marker, *limit;
  uint32_t *queue; /* a ring; a pixel is in it at most once */
  bool *queued;
  size_t head, tail;
} Flood;

void *scint_cpu_prepare_reconstruction(ScintWorkspace *workspace, int width, int height) {
  Flood *flood = SCINT_WORKSPACE_NEW(workspace, Flood);
  flood->pitch = width + 2;
  flood->size = flood->pitch * (height + 2);
  flood->marker = scint_workspace_alloc(workspace, flood->size * sizeof(float));
  flood->limit = scint_workspace_alloc(workspace, flood->size * sizeof(float));
  flood->queue = scint_workspace_alloc(workspace, flood->size * sizeof(uint32_t));
  flood->queued = scint_workspace_alloc(workspace, flood->size);
  for (size_t i = 0; i < flood->size && !workspace->queue->error; i++) {
    flood->marker[i] = flood->limit[i] = -INFINITY;
    flood->queued[i] = false;
  }
  return flood;
}

static ptrdiff_t row_start(const Flood *flood, int y) {
  return (y + 1) * flood->pitch + 1;
}

SCINT_VECTORISED static void load_row(float *to, const ScintImage *image, int y, bool erode) {
  const uint8_t *row = scint_image_row(image, y);
  const int width = image->width;
  SCINT_WITH_SAMPLE(image->sample, sample,
                    for (int x = 0; x < width; x++) to[x] =
                        scint_spreading_value(scint_load_sample(row, sample, x), erode));
}

SCINT_VECTORISED static void store_row(const float *from, const ScintImage *image, int y,
                                       bool erode) {
  uint8_t *row = scint_image_row(image, y);
  const int width = image->width;
  SCINT_WITH_SAMPLE(
      image->sample, sample, for (int x = 0; x < width; x++) {
        const float before = scint_load_sample(row, sample, x);
        scint_store_sample(row, sample, x, before != before ? before : erode ? -from[x] : from[x]);
      });
}

/* Takes from the row that the scan has just left, and then along the row. */
SCINT_VECTORISED static void scan_row(float *restrict marker, const float *restrict limit,
                                      const float *restrict previous, int width, int direction,
                                      bool diagonals) {
  for (int x = 0; x < width; x++) {
    const float beside = diagonals ? MAX(previous[x - 1], previous[x + 1]) : -INFINITY;
    marker[x] = MIN(MAX(marker[x], MAX(previous[x], beside)), limit[x]);
  }
  float carried = -INFINITY;
  for (int x = direction > 0 ? 0 : width - 1; x >= 0 && x < width; x += direction)
    marker[x] = carried = MIN(MAX(marker[x], carried), limit[x]);
}

static inline void push(Flood *flood, ptrdiff_t at) {
  if (flood->queued[at])
    return;
  flood->queued[at] = true;
  flood->queue[flood->tail] = (uint32_t)at;
  flood->tail = flood->tail + 1 == flood->size ? 0 : flood->tail + 1;
}

static inline bool can_raise(const Flood *flood, ptrdiff_t from, ptrdiff_t to) {
  return flood->marker[to] < MIN(flood->marker[from], flood->limit[to]);
}

static void drain(Flood *flood, const ptrdiff_t *steps, int n_steps) {
  for (; flood->head != flood->tail;
       flood->head = flood->head + 1 == flood->size ? 0 : flood->head + 1) {
    const ptrdiff_t at = flood->queue[flood->head];
    flood->queued[at] = false;
    for (int i = 0; i < 2 * n_steps; i++) {
      const ptrdiff_t next = at + (i % 2 ? steps[i / 2] : -steps[i / 2]);
      if (can_raise(flood, at, next)) {
        flood->marker[next] = MIN(flood->marker[at], flood->limit[next]);
        push(flood, next);
      }
    }
  }
}

void scint_cpu_reconstruct(ScintQueue *, void *state, const ScintReconstruction *job) {
  Flood *flood = state;
  const int width = job->limit.width, height = job->limit.height;
  const bool diagonals = job->connectivity == 8;
  const ptrdiff_t steps[] = {1, flood->pitch, flood->pitch - 1, flood->pitch + 1};
  for (int y = 0; y < height; y++) {
    const ptrdiff_t start = row_start(flood, y);
    load_row(flood->marker + start, &job->marker, y, job->erode);
    load_row(flood->limit + start, &job->limit, y, job->erode);
    scan_row(flood->marker + start, flood->limit + start, flood->marker + start - flood->pitch,
             width, 1, diagonals);
  }
  for (int y = height - 1; y >= 0; y--) {
    const ptrdiff_t start = row_start(flood, y);
    scan_row(flood->marker + start, flood->limit + start, flood->marker + start + flood->pitch,
             width, -1, diagonals);
    for (ptrdiff_t at = start; at < start + width; at++)
      if (can_raise(flood, at, at + steps[0]) || can_raise(flood, at, at + steps[1]) ||
          (diagonals &&
           (can_raise(flood, at, at + steps[2]) || can_raise(flood, at, at + steps[3]))))
        push(flood, at);
  }
  drain(flood, steps, diagonals ? 4 : 2);
#pragma omp parallel for
  for (int y = 0; y < height; y++)
    store_row(flood->marker + row_start(flood, y), &job->marker, y, job->erode);
}
