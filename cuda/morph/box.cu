/* Rectangles, in one kernel: down the columns from global memory, then along the rows from shared
 * memory. Between the two, words are turned so that their lanes never lie along the direction of
 * the window. */
#include "cuda/morph/sweeps.cuh"
#include "cuda/morph/words.cuh"

namespace scint {
namespace {

constexpr int THREADS = 256;
constexpr int SPAN = 512; /* columns of a tile, halo included */
constexpr int STEPS = 16; /* windows that a thread makes at once; also a tile's rows of words */
constexpr int PITCH = SPAN + 1; /* odd, so that rows fall in different banks */

struct BoxArgs {
  ScintSweep sweep;
  ScintBox box;
  int tile_width;
};

/* The extremes of [i, i + length) for STEPS values of i. Each GROUP of windows shares its middle,
 * and each window adds a suffix and a prefix to that, as in van Herk's method. */
template <class E, int GROUP, class Value, class Load>
__device__ __forceinline__ void slide_groups(int length, Value neutral, Load load,
                                             Value (&out)[STEPS]) {
  SCINT_UNROLL
  for (int g = 0; g < STEPS; g += GROUP)
    out[g + GROUP - 1] = neutral;
  SCINT_UNROLL_BY((GROUP == STEPS ? 8 : GROUP / 2))
  for (int j = GROUP - 1; j < length; j++) {
    SCINT_UNROLL
    for (int g = 0; g < STEPS; g += GROUP)
      out[g + GROUP - 1] = E::pick(out[g + GROUP - 1], load(g + j));
  }
  SCINT_UNROLL
  for (int g = 0; g < STEPS; g += GROUP) {
    SCINT_UNROLL
    for (int i = GROUP - 2; i >= 0; i--)
      out[g + i] = E::pick(out[g + i + 1], load(g + i));
    Value prefix = load(g + length);
    SCINT_UNROLL
    for (int i = 1; i < GROUP; i++) {
      if (i > 1)
        prefix = E::pick(prefix, load(g + length + i - 1));
      out[g + i] = E::pick(out[g + i], prefix);
    }
  }
}

template <class E, class Value, class Load>
__device__ __forceinline__ void slide(int length, Value neutral, Load load, Value (&out)[STEPS]) {
  if (length >= 15)
    slide_groups<E, 16>(length, neutral, load, out);
  else if (length >= 7)
    slide_groups<E, 8>(length, neutral, load, out);
  else if (length >= 3)
    slide_groups<E, 4>(length, neutral, load, out);
  else
    slide_groups<E, 2>(length, neutral, load, out);
}

template <class E>
__device__ __forceinline__ void sweep_columns(const BoxArgs &args, int left, int top, int columns,
                                              typename E::Word *tile) {
  using Word = typename E::Word;
  constexpr int PIXELS = 2 * E::LANES, ACROSS = SPAN / PIXELS;
  const ScintImage &from = args.sweep.from;
  const int column = threadIdx.x % ACROSS * PIXELS, part = threadIdx.x / ACROSS;
  const int x = left + column, y = top + part * STEPS + args.box.top;
  if (column >= columns)
    return;

  /* The box holds the origin, so repeating the first or last row changes nothing. */
  Run<typename E::Held, 2> out[STEPS];
  const uint8_t *pixels =
      from.data + (x >= 0 && x < from.width ? x : 0) * sizeof(typename E::Sample);
  const uint32_t pitch = uint32_t(from.pitch);
  const auto load = [&](int i) {
    const uint32_t row = scint_clamp(y + i, 0, from.height - 1);
    return E::hold(E::template load<2>(pixels + uint64_t(row) * pitch));
  };
  slide<E>(args.box.height, E::hold(E::template neutrals<2>()), load, out);

  SCINT_UNROLL
  for (int r = 0; r < STEPS / E::LANES; r++) {
    Run<Word, PIXELS> words;
    if constexpr (E::PAIRED)
      words = E::pair_rows(E::let_go(out[2 * r]), E::let_go(out[2 * r + 1]));
    else
      words = out[r];
    SCINT_UNROLL
    for (int i = 0; i < PIXELS; i++)
      tile[(part * STEPS / E::LANES + r) * PITCH + column + i] =
          x >= 0 && x + i < from.width ? words.at[i] : E::neutral();
  }
}

template <class E>
__device__ __forceinline__ void sweep_row(const BoxArgs &args, const typename E::Word *words, int x,
                                          int y) {
  using T = typename E::Sample;
  constexpr int N = 16 / sizeof(T);
  using Held = typename E::Held;
  Held out[STEPS];
  slide<E>(args.box.width, Held(E::neutral()), [&](int i) { return Held(words[i]); }, out);
  SCINT_UNROLL
  for (int lane = 0; lane < E::LANES; lane++) {
    SCINT_UNROLL
    for (int first = 0; first < STEPS; first += N) {
      Run<T, N> result;
      SCINT_UNROLL
      for (int i = 0; i < N; i++)
        result.at[i] = E::lane(out[first + i], lane);
      if (x + first < args.sweep.to.width && y + lane < args.sweep.to.height)
        E::finish(args.sweep, x + first, y + lane, result);
    }
  }
}

template <class E>
__global__ void __launch_bounds__(THREADS) box_kernel(const __grid_constant__ BoxArgs args) {
  typename E::Word *tile = dynamic_shared<typename E::Word>();
  const int left = blockIdx.x * args.tile_width, top = blockIdx.y * STEPS * E::LANES;
  const int width = scint_min(args.tile_width, (args.sweep.to.width - left + STEPS - 1) & -STEPS);
  const int misalignment = args.box.left & 3;
  sweep_columns<E>(args, left + args.box.left - misalignment, top,
                   misalignment + width + args.box.width - 1, tile);
  __syncthreads();
  const int row = threadIdx.x % STEPS;
  for (int x = threadIdx.x - row; x < width; x += THREADS)
    sweep_row<E>(args, tile + row * PITCH + misalignment + x, left + x, top + row * E::LANES);
}

template <class E>
constexpr size_t SHARED_BYTES = STEPS * PITCH * sizeof(typename E::Word);

} // namespace

void prepare_box(ScintQueue *queue, ScintSample sample) {
  for (const bool dilate : {false, true})
    with_extreme(queue, sample, dilate, [&](auto extreme) {
      using E = decltype(extreme);
      allow_shared(queue, box_kernel<E>, SHARED_BYTES<E>);
    });
}

void sweep_box(ScintQueue *queue, const ScintBox &box, const ScintSweep &sweep) {
  const int widest = (SPAN - (box.left & 3) - (box.width - 1)) & -32;
  const int across = scint_div_up(sweep.to.width, widest);
  const int tile_width = int(scint_round_up(scint_div_up(sweep.to.width, across), 32));
  with_extreme(queue, sweep.to.sample, sweep.dilate, [&](auto extreme) {
    using E = decltype(extreme);
    const dim3 blocks(scint_div_up(sweep.to.width, tile_width),
                      scint_div_up(sweep.to.height, STEPS * E::LANES));
    launch(queue, box_kernel<E>, {blocks, THREADS, SHARED_BYTES<E>},
           BoxArgs{sweep, box, tile_width});
  });
}

} // namespace scint
