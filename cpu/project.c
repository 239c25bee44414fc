/* Joseph's projector on the CPU. Each line of the frame is added to a few views while it is in the
 * cache. */
#include "core/geometry.h"
#include "cpu/loops.h"

#define VIEWS_AT_ONCE 8

/* Bins whose positions are taken in float from one exact start. */
#define RUN 64

/* Zeros on both ends of a line, for the fade-out and for rounding. */
#define MARGIN 2

typedef struct {
  const ScintProjection *projection;
  ScintImage lines[2]; /* by `transposed` */
} Projector;

void *scint_cpu_prepare_projection(ScintWorkspace *workspace, const ScintProjection *projection) {
  Projector *projector = SCINT_WORKSPACE_NEW(workspace, Projector);
  projector->projection = projection;
  for (int transposed = 0; transposed < 2; transposed++) {
    ScintImage *lines = &projector->lines[transposed];
    *lines = scint_workspace_image(workspace, SCINT_F32,
                                   scint_line_length(projection, transposed) + 2 * MARGIN,
                                   scint_line_count(projection, transposed));
    if (lines->data)
      memset(lines->data, 0, lines->pitch * lines->height);
  }
  return projector;
}

static float *line_at(const Projector *projector, bool transposed, int line) {
  return (float *)scint_image_row(&projector->lines[transposed], line) + MARGIN;
}

static void load_rows(const Projector *projector, const ScintImage *image, int top, int bottom) {
  for (int y = top; y < bottom; y++)
    for (int x = 0; x < image->width; x++)
      line_at(projector, false, y)[x] = scint_image_at(image, x, y);
  for (int x = 0; x < image->width; x++)
    for (int y = top; y < bottom; y++)
      line_at(projector, true, x)[y] = line_at(projector, false, y)[x];
}

SCINT_VECTORISED static void add_line(const ScintView *view, const float *restrict samples,
                                      int length, int line, float *restrict sums, int bins) {
  const double start = scint_ray_position(view, 0, line);
  const double a = (-1 - start) / view->per_bin, b = (length - start) / view->per_bin;
  const int first = (int)ceil(CLAMP(MIN(a, b), 0, bins));
  const int end = (int)ceil(CLAMP(MAX(a, b), 0, bins));
  const float step = (float)view->per_bin;
  for (int bin = first; bin < end; bin += RUN) {
    const int count = MIN(RUN, end - bin);
    const double from = scint_ray_position(view, bin, line);
    /* Below every position of the run, so that truncation rounds down. */
    const int base = (int)floor(MIN(from, from + (count - 1) * view->per_bin)) - 1;
    const float offset = (float)(from - base);
#pragma omp simd
    for (int i = 0; i < count; i++) {
      const float position = offset + (float)i * step;
      const int index = (int)position;
      const float left = samples[base + index], right = samples[base + index + 1];
      sums[bin + i] += left + (position - (float)index) * (right - left);
    }
  }
}

static void project_views(const Projector *projector, const ScintImage *sinogram, int first,
                          int end) {
  const ScintProjection *projection = projector->projection;
  for (int v = first; v < end; v++)
    memset(scint_image_row(sinogram, v), 0, projection->n_bins * sizeof(float));
  for (int line = 0; line < MAX(projection->width, projection->height); line++)
    for (int v = first; v < end; v++) {
      const ScintView *view = &projection->views[v];
      if (line < scint_line_count(projection, view->transposed))
        add_line(view, line_at(projector, view->transposed, line),
                 scint_line_length(projection, view->transposed), line,
                 (float *)scint_image_row(sinogram, v), projection->n_bins);
    }
  for (int v = first; v < end; v++)
    for (int bin = 0; bin < projection->n_bins; bin++)
      ((float *)scint_image_row(sinogram, v))[bin] *= projection->views[v].weight;
}

void scint_cpu_project(G_GNUC_UNUSED ScintQueue *queue, void *state, const ScintImage *image,
                       const ScintImage *sinogram) {
  const Projector *projector = state;
#pragma omp parallel
  {
#pragma omp for
    for (int y = 0; y < image->height; y += 16)
      load_rows(projector, image, y, MIN(y + 16, image->height));
#pragma omp for schedule(dynamic)
    for (int v = 0; v < sinogram->height; v += VIEWS_AT_ONCE)
      project_views(projector, sinogram, v, MIN(v + VIEWS_AT_ONCE, sinogram->height));
  }
}
