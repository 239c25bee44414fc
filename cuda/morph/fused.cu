/* A whole operation by a small mask, in registers: the frame is read once and written once. A lane
 * holds four words of a few rows. The outer lanes of a warp only lend theirs to the others. */
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"
#include "cuda/morph/words.cuh"

namespace scint {
namespace {

constexpr int WARPS = 4, WORDS = 4, ROWS = 8, WORKING_LANES = 30;

enum Kind { SINGLE, CHAINED, GRADIENT };

struct FusedArgs {
  ScintSweep sweep;
  uint32_t first_taps, second_taps;
};

template <class E>
using Row = Run<typename E::Word, WORDS>;

template <class E>
using Pixels = Run<typename E::Sample, WORDS * E::LANES>;

template <class E>
__device__ __forceinline__ Row<E> to_words(const Pixels<E> &pixels) {
  if constexpr (sizeof(typename E::Sample) == 1) {
    const Run<uint32_t, 2> low = E::template load<2>(pixels.at),
                           high = E::template load<2>(pixels.at + 4);
    return {{low.at[0], low.at[1], high.at[0], high.at[1]}};
  } else {
    return reinterpret_cast<const Row<E> &>(pixels);
  }
}

template <class E>
__device__ __forceinline__ Pixels<E> to_pixels(const Row<E> &row) {
  Pixels<E> pixels;
  SCINT_UNROLL
  for (int i = 0; i < WORDS * E::LANES; i++)
    pixels.at[i] = E::lane(row.at[i / E::LANES], i % E::LANES);
  return pixels;
}

/* Where a lane's rows lie. */
struct Place {
  int x, top, width, height;
};

template <class E>
__device__ __forceinline__ typename E::Word only_inside(typename E::Word word, int pixels_inside) {
  if constexpr (E::PAIRED) {
    const uint32_t keep = pixels_inside > 1 ? ~0u : pixels_inside > 0 ? 0xffffu : 0;
    return (word & keep) | (E::neutral() & ~keep);
  } else {
    return pixels_inside > 0 ? word : E::neutral();
  }
}

/* A row with its neighbours' words on both sides, and nothing from outside the image. */
template <class E, int SIDE>
__device__ __forceinline__ Run<typename E::Word, 8> widen(const Row<E> &row, const Place &place,
                                                          int y) {
  const int columns =
      unsigned(y) < unsigned(place.height) && place.x >= 0 ? place.width - place.x : 0;
  Run<typename E::Word, 8> wide;
  SCINT_UNROLL
  for (int i = 0; i < WORDS; i++)
    wide.at[SIDE + i] = row.at[i];
  if (columns < WORDS * E::LANES) {
    SCINT_UNROLL
    for (int i = 0; i < WORDS; i++)
      wide.at[SIDE + i] = only_inside<E>(row.at[i], columns - i * E::LANES);
  }
  SCINT_UNROLL
  for (int i = 0; i < SIDE; i++) {
    wide.at[i] = __shfl_up_sync(ALL_LANES, wide.at[WORDS + i], 1);
    wide.at[SIDE + WORDS + i] = __shfl_down_sync(ALL_LANES, wide.at[SIDE + i], 1);
  }
  return wide;
}

/* The word that starts `pixel` pixels into a wide row. */
template <class E>
__device__ __forceinline__ typename E::Word word_at(const Run<typename E::Word, 8> &wide,
                                                    int pixel) {
  if constexpr (E::PAIRED)
    if (pixel % 2)
      return __byte_perm(wide.at[pixel / 2], wide.at[pixel / 2 + 1], 0x5432);
  return wide.at[pixel / E::LANES];
}

/* `in` starts RADIUS rows above `out`, whose first row is `top`. */
template <class E, int RADIUS, int COUNT>
__device__ __forceinline__ void apply(const Row<E> *in, uint32_t taps, const Place &place, int top,
                                      Row<E> *out) {
  constexpr int SPAN = 2 * RADIUS + 1, SIDE = E::PAIRED ? 1 : RADIUS;
  Run<typename E::Held, WORDS> best[COUNT];
  SCINT_UNROLL
  for (int y = 0; y < COUNT + 2 * RADIUS; y++) {
    if (y < COUNT)
      best[y] = E::hold(E::template neutrals<WORDS>());
    const auto wide = widen<E, SIDE>(in[y], place, top + y - RADIUS);
    SCINT_UNROLL
    for (int tap = 0; tap < SPAN * SPAN; tap++) {
      const int row = y - tap / SPAN;
      if (row < 0 || row >= COUNT || !(taps >> tap & 1))
        continue;
      SCINT_UNROLL
      for (int i = 0; i < WORDS; i++)
        best[row].at[i] =
            E::pick(best[row].at[i], word_at<E>(wide, (SIDE + i) * E::LANES + tap % SPAN - RADIUS));
    }
  }
  SCINT_UNROLL
  for (int i = 0; i < COUNT * WORDS; i++)
    out[i / WORDS].at[i % WORDS] = best[i / WORDS].at[i % WORDS];
}

template <class E, int RADIUS, Kind KIND>
__global__ void __launch_bounds__(32 * WARPS) fused_kernel(const __grid_constant__ FusedArgs args) {
  using T = typename E::Sample;
  using Second = typename E::Opposite;
  constexpr int N = WORDS * E::LANES, HALO = KIND == CHAINED ? 2 * RADIUS : RADIUS;
  const ScintImage &from = args.sweep.from;
  const Place place = {int(blockIdx.x * WORKING_LANES + threadIdx.x - 1) * N,
                       int(blockIdx.y * WARPS + threadIdx.y) * ROWS, from.width, from.height};
  if (place.top >= place.height)
    return;
  const bool in_row = place.x >= 0 && place.x < place.width;
  Row<E> in[ROWS + 2 * HALO], first[ROWS + 2 * (HALO - RADIUS)], second[ROWS];
  SCINT_UNROLL
  for (int y = 0; y < ROWS + 2 * HALO; y++)
    in[y] = to_words<E>(load_run<T, N>(from, in_row ? place.x : 0,
                                       scint_clamp(place.top + y - HALO, 0, place.height - 1)));
  apply<E, RADIUS, ROWS + 2 * (HALO - RADIUS)>(in, args.first_taps, place,
                                               place.top - (HALO - RADIUS), first);
  if constexpr (KIND != SINGLE)
    apply<Second, RADIUS, ROWS>(KIND == CHAINED ? first : in, args.second_taps, place, place.top,
                                second);
  if (!in_row || threadIdx.x - 1 >= WORKING_LANES)
    return;
  SCINT_UNROLL
  for (int y = 0; y < ROWS; y++) {
    Pixels<E> result = to_pixels<E>(KIND == SINGLE ? first[y] : second[y]);
    if (place.top + y >= place.height)
      break;
    if constexpr (KIND == GRADIENT)
      result = E::subtract(SCINT_RESULT_MINUS_OTHER, result, to_pixels<E>(first[y]));
    else if (KIND == CHAINED && args.sweep.subtraction != SCINT_KEEP_RESULT)
      result =
          E::subtract(args.sweep.subtraction, result, load_run<T, N>(from, place.x, place.top + y));
    store_run(args.sweep.to, place.x, place.top + y, result);
  }
}

template <class E, int RADIUS>
auto kernel_for(ScintMorphOp op) {
  if constexpr (!E::DILATES)
    if (op == SCINT_GRADIENT)
      return fused_kernel<E, RADIUS, GRADIENT>;
  return op <= SCINT_DILATE ? fused_kernel<E, RADIUS, SINGLE> : fused_kernel<E, RADIUS, CHAINED>;
}

} // namespace

/* Sweeps of a box win on bytes, and where two steps would take 25 taps each. */
bool fuses(const ScintFusion *fusion, ScintSample sample) {
  const bool heavy = fusion->radius > 1 && scint_morph_is_chained(fusion->op);
  return sample != SCINT_F64 && !(fusion->is_box && (sample == SCINT_U8 || heavy));
}

void morph_fused(ScintQueue *queue, const ScintFusion *fusion, const ScintImage *from,
                 const ScintImage *to) {
  const bool dilate = scint_morph_dilates_first(fusion->op);
  FusedArgs args = {{}, fusion->taps[dilate], fusion->taps[!dilate]};
  args.sweep.from = *from;
  args.sweep.to = *to;
  args.sweep.subtraction = scint_morph_subtraction(fusion->op);
  with_extreme(queue, from->sample, dilate, [&](auto extreme) {
    using E = decltype(extreme);
    const dim3 blocks(scint_div_up(to->width, WORKING_LANES * WORDS * E::LANES),
                      scint_div_up(to->height, WARPS * ROWS));
    if constexpr (sizeof(typename E::Sample) <= sizeof(float))
      launch(queue,
             fusion->radius == 1 ? kernel_for<E, 1>(fusion->op) : kernel_for<E, 2>(fusion->op),
             {blocks, dim3(32, WARPS)}, args);
  });
}

} // namespace scint
