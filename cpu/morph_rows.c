#include "cpu/morph_rows.h"

#include "core/footprint.h"
#include "cpu/loops.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators */
#define DEFINE_EXTREME(name, T, beats, neutral)                                                    \
  SCINT_VECTORISED static void fill_##name(void *to, int count) {                                  \
    for (int i = 0; i < count; i++)                                                                \
      ((T *)to)[i] = neutral;                                                                      \
  }                                                                                                \
  SCINT_VECTORISED static void load_##name(void *to, const void *from, int count) {                \
    const T *in = from, empty = neutral;                                                           \
    _Pragma("omp simd") for (int i = 0; i < count; i++) {                                          \
      ((T *)to)[i] = in[i] beats empty ? in[i] : empty;                                            \
    }                                                                                              \
  }                                                                                                \
  SCINT_VECTORISED static void pick_##name(void *to, const void *const from[4], int count) {       \
    const T *a = from[0], *b = from[1], *c = from[2], *d = from[3];                                \
    _Pragma("omp simd") for (int i = 0; i < count; i++) {                                          \
      const T ab = a[i] beats b[i] ? a[i] : b[i], cd = c[i] beats d[i] ? c[i] : d[i];              \
      ((T *)to)[i] = ab beats cd ? ab : cd;                                                        \
    }                                                                                              \
  }

#define DEFINE_ROWS(T, lowest, highest, saturates)                                                 \
  DEFINE_EXTREME(min_##T, T, <, highest)                                                           \
  DEFINE_EXTREME(max_##T, T, >, lowest)                                                            \
  SCINT_VECTORISED static void subtract_##T(void *to, const void *left, const void *right,         \
                                            int count) {                                           \
    const T *a = left, *b = right;                                                                 \
    _Pragma("omp simd") for (int i = 0; i < count; i++) {                                          \
      ((T *)to)[i] = SCINT_DIFFERENCE(saturates, a[i], b[i]);                                      \
    }                                                                                              \
  }                                                                                                \
  static const ScintMorphRows rows_##T[] = {                                                       \
      {fill_min_##T, load_min_##T, pick_min_##T, subtract_##T},                                    \
      {fill_max_##T, load_max_##T, pick_max_##T, subtract_##T}};
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_ROWS(uint8_t, 0, UINT8_MAX, true)
DEFINE_ROWS(uint16_t, 0, UINT16_MAX, true)
DEFINE_ROWS(float, -INFINITY, INFINITY, false)
DEFINE_ROWS(double, -INFINITY, INFINITY, false)

const ScintMorphRows *scint_morph_rows(ScintSample sample, bool dilate) {
  static const ScintMorphRows *const by_sample[] = {rows_uint8_t, rows_uint16_t, rows_float,
                                                    rows_double};
  return &by_sample[sample][dilate];
}
