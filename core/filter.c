#include "core/filter.h"

#include "core/fft.h"

static double window(ScintWindowShape filter, double z) {
  const double values[] = {1, z > 0 ? sin(G_PI_2 * z) / (G_PI_2 * z) : 1, cos(G_PI_2 * z),
                           0.54 + 0.46 * cos(G_PI * z), 0.5 + 0.5 * cos(G_PI * z)};
  return z > 1 ? 0 : values[filter];
}

/* The transform of the ramp's kernel. Sampling the ramp itself would shift the greys. It also
 * undoes the gain of the two transforms. */
static float *response_of(int length, ScintWindowShape filter, double cutoff) {
  float *response = g_new(float, length / 2 + 1);
  g_autofree double *cosines = g_new0(double, length);
  for (int i = 0; i < length; i++)
    cosines[i] = cos(2 * G_PI * i / length);
#pragma omp parallel for
  for (unsigned f = 0; f <= (unsigned)length / 2; f++) {
    double sum = 0;
    for (unsigned k = 1; k <= (unsigned)length / 2; k += 2)
      sum += (2 * k == (unsigned)length ? 1 : 2) * cosines[f * k & (length - 1)] / ((double)k * k);
    response[f] =
        (float)((0.25 - sum / (G_PI * G_PI)) * window(filter, 2 * f / (length * cutoff)) / length);
  }
  return response;
}

static ScintImage unpadded(void *values, int width, int height) {
  return (ScintImage){values, (ptrdiff_t)sizeof(float) * width, width, height, SCINT_F32};
}

static ScintImage unpadded_new(ScintWorkspace *workspace, int width, int height) {
  return unpadded(scint_workspace_alloc(workspace, sizeof(float) * width * height), width, height);
}

ScintFilter scint_filter_prepare(ScintWorkspace *workspace, const ScintFilterSettings *settings,
                                 int bins, int rows) {
  const int length = 1 << g_bit_storage(2 * bins - 1), frequencies = length / 2 + 1;
  g_autofree float *response = response_of(length, settings->window, settings->cutoff);
  ScintFilter filter = {
      .response = unpadded(scint_workspace_upload(workspace, response, sizeof(float) * frequencies),
                           frequencies, 1)};
  filter.spectrum = unpadded_new(workspace, 2 * frequencies, rows);
  filter.forward =
      workspace->backend->prepare_fft(workspace, &(ScintFft){SCINT_FFT_FORWARD_ROWS, length, rows});
  filter.inverse =
      workspace->backend->prepare_fft(workspace, &(ScintFft){SCINT_FFT_INVERSE_ROWS, length, rows});
  return filter;
}

ScintImage scint_filter_rays(ScintWorkspace *workspace, const ScintFilter *filter) {
  return unpadded_new(workspace, filter->spectrum.width - 2, filter->spectrum.height);
}

void scint_filter_run(ScintQueue *queue, const ScintFilter *filter, const ScintImage *rays) {
  queue->device.backend->fft(queue, filter->forward, rays->data, filter->spectrum.data);
  scint_take_step(
      queue, (ScintStep){SCINT_FILTER_RAYS, .second = filter->response, .to = filter->spectrum});
  queue->device.backend->fft(queue, filter->inverse, filter->spectrum.data, rays->data);
}
