#include "core/flat_math.h"
#include "cpu/loops.h"

SCINT_INLINE void process_samples(const ScintFlatField *op, ScintSample sample, int y) {
  const uint8_t *from = scint_image_row(&op->from, y);
  float *restrict to = (float *)scint_image_row(&op->to, y);
  if (op->step == SCINT_FLAT_AVERAGE) {
    for (int x = 0; x < op->to.width; x++)
      to[x] = scint_running_mean(op, to[x], scint_load_sample(from, sample, x));
    return;
  }
  const float *flat = (const float *)scint_image_row(&op->flat, y),
              *dark = op->dark.data ? (const float *)scint_image_row(&op->dark, y) : NULL;
  for (int x = 0; x < op->to.width; x++)
    to[x] = scint_transmission(op, scint_load_sample(from, sample, x), flat[x], dark ? dark[x] : 0);
  for (int x = 0; x < op->to.width; x++)
    to[x] = scint_corrected(op, isfinite(to[x]) ? to[x] : scint_mended(op, x, y));
}

SCINT_VECTORISED static void process_row(const ScintFlatField *shared, int y) {
  const ScintFlatField op = *shared;
  SCINT_WITH_SAMPLE(op.from.sample, sample, process_samples(&op, sample, y));
}

void scint_cpu_flat_field(ScintQueue *, const ScintFlatField *op) {
#pragma omp parallel for
  for (int y = 0; y < op->to.height; y++)
    process_row(op, y);
}
