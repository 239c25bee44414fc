#include "core/point_math.h"
#include "cpu/loops.h"

SCINT_INLINE void map_samples(const ScintPointwise *op, ScintPointKind kind, ScintSample sample,
                              int y) {
  const uint8_t *from = scint_image_row(&op->from, y);
  const uint8_t *second = scint_point_reads_second(kind) ? scint_image_row(&op->second, y) : from;
  uint8_t *to = scint_image_row(&op->to, y);
  const float parameter = scint_point_parameter(op, kind);
#pragma omp simd
  for (int x = 0; x < op->to.width; x++)
    scint_store_sample(to, scint_point_output(kind, sample), x,
                       scint_point_value(op, kind, sample, parameter, x, y,
                                         scint_load_sample(from, sample, x),
                                         scint_load_sample(second, sample, x)));
}

/* The private copy tells the compiler that stores to pixels leave the description alone. */
SCINT_VECTORISED static void map_row(const ScintPointwise *shared, int y) {
  const ScintPointwise op = *shared;
  SCINT_WITH_POINT_KIND(
      op.kind, kind, SCINT_WITH_SAMPLE(op.from.sample, sample, map_samples(&op, kind, sample, y)));
}

void scint_cpu_pointwise(ScintQueue *, const ScintPointwise *pointwise) {
#pragma omp parallel for
  for (int y = 0; y < pointwise->to.height; y++)
    map_row(pointwise, y);
}
