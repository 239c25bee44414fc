#include "core/stencil_math.h"
#include "cpu/loops.h"

static float at_the_border(const ScintStencil *op, int x, int y) {
  float near[3][3];
  for (int i = 0; i < 9; i++) {
    const int u = x + i % 3 - 1, v = y + i / 3 - 1;
    const bool inside = u >= 0 && v >= 0 && u < op->from.width && v < op->from.height;
    near[i / 3][i % 3] = inside ? scint_image_at(&op->from, u, v) : scint_stencil_outside(op->kind);
  }
  const float gathered = scint_stencil_gather(op, op->kind, near[0], near[1], near[2]);
  return scint_stencil_finish(op, op->kind, x, y, near[1][1],
                              op->kind == SCINT_DART_MASK ? (int)gathered : 0, gathered);
}

SCINT_INLINE void inner_samples(const ScintStencil *op, ScintStencilKind kind, ScintSample sample,
                                int y) {
  const uint8_t *restrict row = scint_image_row(&op->from, y);
  uint8_t *restrict to = scint_image_row(&op->to, y);
  for (int x = 1; x < op->to.width - 1; x++) {
    float near[3][3];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
      near[i / 3][i % 3] =
          scint_load_sample(row + (i / 3 - 1) * op->from.pitch, sample, x + i % 3 - 1);
    scint_store_sample(
        to, kind == SCINT_DART_MASK ? SCINT_U8 : SCINT_F32, x,
        scint_stencil_inner(op, kind, near[1][1],
                            scint_stencil_gather(op, kind, near[0], near[1], near[2])));
  }
}

/* The private copy tells the compiler that stores to pixels leave the description alone. */
SCINT_VECTORISED static void nearest_row(const ScintStencil *shared, int y) {
  const ScintStencil op = *shared;
  const bool inner = y > 0 && y < op.to.height - 1;
  if (inner && op.kind == SCINT_DART_MASK)
    SCINT_WITH_SAMPLE(op.from.sample, sample, inner_samples(&op, SCINT_DART_MASK, sample, y));
  else if (inner)
    SCINT_WITH_SAMPLE(op.from.sample, sample, inner_samples(&op, SCINT_DART_SMOOTH, sample, y));
  for (int x = 0; x < op.to.width; x += inner ? MAX(op.to.width - 1, 1) : 1)
    scint_store_sample(scint_image_row(&op.to, y), op.to.sample, x, at_the_border(shared, x, y));
}

SCINT_INLINE void pass_samples(const ScintStencil *op, ScintSample sample, int pass, int y) {
  const ScintImage *to = pass ? &op->to : &op->along_rows;
  for (int x = 0; x < to->width; x++)
    scint_store_sample(scint_image_row(to, y), to->sample, x,
                       pass ? scint_stencil_down_column(op, sample, x, y)
                            : scint_stencil_along_row(op, sample, x, y));
}

void scint_cpu_stencil(ScintQueue *, const ScintStencil *stencil) {
  for (int pass = stencil->radius == 1; pass < 2; pass++) {
#pragma omp parallel for
    for (int y = 0; y < stencil->to.height; y++) {
      const ScintStencil op = *stencil;
      if (op.radius == 1)
        nearest_row(&op, y);
      else
        SCINT_WITH_SAMPLE(op.from.sample, sample, pass_samples(&op, sample, pass, y));
    }
  }
}
