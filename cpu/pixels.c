/* Loops over single pixels: changes of depth, and drawing. */
#include "core/draw_math.h"
#include "cpu/loops.h"

SCINT_INLINE void rescale_samples(const ScintRescale *rescale, ScintSample from, int y) {
  const uint8_t *restrict in = scint_image_row(&rescale->from, y);
  uint8_t *restrict out = scint_image_row(&rescale->to, y);
  const ScintWindowing windowing = scint_windowing(rescale);
  const int width = rescale->to.width;
  const ScintSample to = rescale->to.sample;
  if (to == SCINT_U8)
    for (int x = 0; x < width; x++)
      out[x] = (uint8_t)scint_window_sample(&windowing, scint_load_sample(in, from, x));
  else if (to == SCINT_U16)
    for (int x = 0; x < width; x++)
      ((uint16_t *)out)[x] =
          (uint16_t)scint_window_sample(&windowing, scint_load_sample(in, from, x));
  else if (to == SCINT_F32)
    for (int x = 0; x < width; x++)
      ((float *)out)[x] = scint_load_sample(in, from, x);
  else
    for (int x = 0; x < width; x++)
      ((double *)out)[x] = scint_load_sample(in, from, x);
}

SCINT_VECTORISED static void rescale_row(const ScintRescale *rescale, int y) {
  SCINT_WITH_SAMPLE(rescale->from.sample, from, rescale_samples(rescale, from, y));
}

void scint_cpu_rescale(ScintQueue *, const ScintRescale *rescale) {
#pragma omp parallel for
  for (int y = 0; y < rescale->to.height; y++)
    rescale_row(rescale, y);
}

void scint_cpu_draw(ScintQueue *, const ScintDrawing *drawing) {
  for (uint32_t i = 0, count = scint_stroke_count(drawing); i < count; i++) {
    const ScintStroke stroke = scint_stroke(drawing, i);
    for (int y = stroke.top; y < stroke.top + stroke.height; y++)
      for (int x = stroke.left; x < stroke.left + stroke.width; x++)
        scint_draw_pixel(drawing, &stroke, x, y);
  }
}
