/* Vincent's method: one scan down the image and one up, then a queue of the pixels that can still
 * spread. The highest go first, so few are raised twice. It works on floats with a margin, so that
 * no step tests for the border. */
#include "core/reconstruction.h"
#include "core/range_math.h"
#include "cpu/loops.h"

/* Values that share the highest bits of their keys wait in one queue. */
constexpr int LEVEL_BITS = 20;

/* A pixel has two places in the queues: as the scans left it, and once it is raised. */
typedef enum { AS_SCANNED, RAISED, PLACES } Place;

typedef struct {
  ptrdiff_t pitch;
  float *marker, *limit;
  uint8_t *flags;        /* of one row */
  uint32_t *last, *next; /* each level's queue is a ring of places; 0 is in none */
  int lowest, highest;   /* of the levels in use */
} Flood;

void *scint_cpu_prepare_reconstruction(ScintWorkspace *workspace, int width, int height) {
  Flood *flood = SCINT_WORKSPACE_NEW(workspace, Flood);
  flood->pitch = width + 2;
  const size_t size = flood->pitch * (height + 2);
  flood->marker = scint_workspace_alloc(workspace, size * sizeof(float));
  flood->limit = scint_workspace_alloc(workspace, size * sizeof(float));
  flood->flags = scint_workspace_alloc(workspace, width);
  flood->last = scint_workspace_zeros(workspace, sizeof(uint32_t) << LEVEL_BITS);
  flood->next = scint_workspace_zeros(workspace, size * PLACES * sizeof(uint32_t));
  for (size_t i = 0; i < size && !workspace->queue->error; i++)
    flood->marker[i] = flood->limit[i] = -INFINITY;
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

static inline void push(Flood *flood, ptrdiff_t at, Place which) {
  const uint32_t place = (uint32_t)(at * PLACES + which);
  if (flood->next[place])
    return;
  /* The sum gives both zeros one level. */
  const int level = (int)(scint_key_of(flood->marker[at] + 0.f, SCINT_F32) >> (32 - LEVEL_BITS));
  const uint32_t last = flood->last[level] ? flood->last[level] : place;
  flood->next[place] = flood->next[last];
  flood->next[last] = flood->last[level] = place;
  flood->lowest = MIN(flood->lowest, level);
  flood->highest = MAX(flood->highest, level);
}

static inline ptrdiff_t pop(Flood *flood, int level) {
  const uint32_t last = flood->last[level], first = flood->next[last];
  flood->next[last] = flood->next[first];
  flood->next[first] = 0;
  flood->last[level] = first == last ? 0 : last;
  return first / PLACES;
}

/* The pixels of one level lie all over the frame. */
static inline void prefetch_around(const Flood *flood, ptrdiff_t middle) {
  for (ptrdiff_t at = middle - flood->pitch; at <= middle + flood->pitch; at += flood->pitch) {
    __builtin_prefetch(flood->marker + at);
    __builtin_prefetch(flood->limit + at);
    __builtin_prefetch(flood->next + at * PLACES);
  }
}

static inline bool can_raise(const Flood *flood, ptrdiff_t from, ptrdiff_t to) {
  return flood->marker[to] < MIN(flood->marker[from], flood->limit[to]);
}

SCINT_VECTORISED static void flag_spreading(const Flood *flood, ptrdiff_t start, int width,
                                            const ptrdiff_t *steps, bool diagonals,
                                            uint8_t *restrict flags) {
  for (int x = 0; x < width; x++) {
    bool spreads = false;
    for (int i = 0; i < 4; i++)
      spreads |= ((i < 2) | diagonals) & can_raise(flood, start + x, start + x + steps[i]);
    flags[x] = spreads;
  }
}

static void drain(Flood *flood, const ptrdiff_t *steps, int n_steps) {
  for (int level = flood->highest; level >= flood->lowest; level--)
    while (flood->last[level]) {
      const ptrdiff_t at = pop(flood, level);
      if (flood->last[level])
        prefetch_around(flood, flood->next[flood->last[level]] / PLACES);
      for (int i = 0; i < 2 * n_steps; i++) {
        const ptrdiff_t next = at + (i % 2 ? steps[i / 2] : -steps[i / 2]);
        if (can_raise(flood, at, next)) {
          flood->marker[next] = MIN(flood->marker[at], flood->limit[next]);
          push(flood, next, RAISED);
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
  flood->lowest = 1 << LEVEL_BITS;
  flood->highest = 0;
  for (int y = height - 1; y >= 0; y--) {
    const ptrdiff_t start = row_start(flood, y);
    scan_row(flood->marker + start, flood->limit + start, flood->marker + start + flood->pitch,
             width, -1, diagonals);
    flag_spreading(flood, start, width, steps, diagonals, flood->flags);
    const uint8_t *end = flood->flags + width;
    for (const uint8_t *at = flood->flags; (at = memchr(at, 1, end - at)); at++)
      push(flood, start + (at - flood->flags), AS_SCANNED);
  }
  drain(flood, steps, diagonals ? 4 : 2);
#pragma omp parallel for
  for (int y = 0; y < height; y++)
    store_row(flood->marker + row_start(flood, y), &job->marker, y, job->erode);
}
