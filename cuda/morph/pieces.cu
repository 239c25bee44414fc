/* Masks of any shape, after Urbach and Wilkinson: a table in shared memory doubles its run length
 * in place, and each run of the mask takes two looks at it. The lanes of a word are pixels TILE
 * rows apart, so that every shift is by whole words. */
#include "cuda/morph/sweeps.cuh"
#include "cuda/morph/words.cuh"

namespace scint {
namespace {

constexpr int WARPS = 8;
constexpr int TILE = 64;
constexpr int ROWS = TILE / WARPS; /* for each thread, of TILE / 32 columns */
constexpr int PITCH = TILE + SCINT_PIECE_WIDTH + 4;

struct PiecesArgs {
  ScintSweep sweep;
  Pieces pieces;
};

template <class E>
using Quad = Run<typename E::Word, 4>;

/* Four columns, from a multiple of 4. */
template <class E>
__device__ __forceinline__ Quad<E> load_quad(const ScintImage &image, int x, int y) {
  const auto inside = [&](int row) {
    return unsigned(x) < unsigned(image.width) && unsigned(row) < unsigned(image.height);
  };
  Quad<E> quad;
  if constexpr (E::PAIRED) {
    const auto load = [&](int row) {
      return inside(row) ? E::template load<2>(scint_image_row(&image, row) +
                                               x * sizeof(typename E::Sample))
                         : E::template neutrals<2>();
    };
    quad = E::pair_rows(load(y), load(y + TILE));
  } else {
    quad = inside(y) ? load_run<typename E::Sample, 4>(image, x, y) : E::template neutrals<4>();
  }
  SCINT_UNROLL
  for (int i = 1; i < 4; i++)
    if (x + i >= image.width)
      quad.at[i] = E::neutral();
  return quad;
}

template <class E>
__device__ __forceinline__ void load_table(Quad<E> *table, const ScintImage &image, int left,
                                           int top, int quads, int rows) {
  const int thread = threadIdx.y * 32 + threadIdx.x, rows_at_once = 32 * WARPS / quads;
  const int quad = thread % quads;
  if (thread >= rows_at_once * quads)
    return;
  SCINT_UNROLL_BY(4)
  for (int row = thread / quads; row < rows; row += rows_at_once)
    table[row * (PITCH / 4) + quad] = load_quad<E>(image, left + 4 * quad, top + row);
}

/* Lengthens the runs towards `goal`, in registers, and returns their new length. A warp has whole
 * rows to itself. */
template <class E>
__device__ __forceinline__ int grow_runs(Quad<E> *table, int have, int goal, int quads, int rows) {
  const int want = scint_min(have < 4 ? 8 : 2 * have, goal);
  const int ahead = scint_max(have / 4, 1);
  for (int first = 0; first < quads; first += 32) {
    const int quad = first + threadIdx.x;
    for (int row = threadIdx.y; row < rows; row += WARPS) {
      Quad<E> *own = table + row * (PITCH / 4) + quad;
      const auto load = [&](int step) {
        return E::hold(quad + step < quads ? own[step] : E::template neutrals<4>());
      };
      auto a = load(0), b = load(ahead);
      if (want >= 8)
        a = E::pick(a, b);
      if (want >= 8 && have < 4)
        b = E::pick(b, load(2));
      if (have <= 2 && want > 2) {
        a = E::pick(a, decltype(a){{a.at[2], a.at[3], b.at[0], b.at[1]}});
        b.at[0] = E::pick(b.at[0], b.at[2]);
      }
      if (have == 1)
        a = E::pick(a, decltype(a){{a.at[1], a.at[2], a.at[3], b.at[0]}});
      __syncwarp();
      if (quad < quads)
        own[0] = E::let_go(a);
    }
    __syncwarp();
  }
  return want;
}

template <class E>
using Results = typename E::Held[ROWS][TILE / 32];

/* Applies COUNT taps at a time while their stacks are of STACK rows. Returns the next tap. */
template <class E, int STACK, int COUNT>
__device__ __forceinline__ const ScintTap *apply_taps(const typename E::Word *own,
                                                      const ScintTap *taps, const ScintTap *end,
                                                      Results<E> &results) {
  SCINT_UNROLL_BY(1)
  for (; taps + COUNT <= end && taps[COUNT - 1].rows == STACK; taps += COUNT) {
    SCINT_UNROLL
    for (int t = 0; t < COUNT; t++) {
      const typename E::Word *words = own + taps[t].y * PITCH + taps[t].x;
      SCINT_UNROLL
      for (int i = 0; i < ROWS * STACK * (TILE / 32); i++) {
        const int c = i / (ROWS * STACK), r = i / STACK % ROWS;
        results[r][c] = E::pick(results[r][c], words[(r + i % STACK) * PITCH + 32 * c]);
      }
    }
  }
  return taps;
}

template <class E>
__device__ __forceinline__ void apply_piece(const PiecesArgs &args, const ScintPiece &piece,
                                            int left, int top, Results<E> &results) {
  Quad<E> *table = dynamic_shared<Quad<E>>();
  const ScintBox box = piece.box;
  const int misalignment = box.left & 3, rows = TILE + box.height - 1, levels = piece.levels;
  const int quads = scint_div_up(misalignment + TILE + box.width - 1, 4);
  const typename E::Word *own =
      dynamic_shared<typename E::Word>() + threadIdx.y * ROWS * PITCH + misalignment + threadIdx.x;
  load_table<E>(table, piece.reads_cores ? args.sweep.cores : args.sweep.from,
                left + box.left - misalignment, top + box.top, quads, rows);
  __syncthreads();
  for (int level = 0, have = 1; level < levels; level++) {
    const ScintTap *taps = args.pieces.taps + piece.first_tap[level],
                   *end = args.pieces.taps + piece.first_tap[level + 1];
    if (taps == end)
      continue;
    while (have < 1 << level)
      have = grow_runs<E>(table, have, 1 << level, quads, rows);
    if (level > 0)
      __syncthreads();
    /* Single rows go in twos, for the GPUs that have a minimum of three. */
    taps = apply_taps<E, 1, 2>(own, taps, end, results);
    taps = apply_taps<E, 1, 1>(own, taps, end, results);
    taps = apply_taps<E, 2, 1>(own, taps, end, results);
    taps = apply_taps<E, 3, 1>(own, taps, end, results);
    apply_taps<E, SCINT_MAX_STACK, 1>(own, taps, end, results);
    __syncthreads();
  }
}

template <class E>
__global__ void __launch_bounds__(32 * WARPS,
                                  sizeof(typename E::Held) > 4 ? 2 : SCINT_RESIDENT_THREADS / 512)
    pieces_kernel(const __grid_constant__ PiecesArgs args) {
  const int left = blockIdx.x * TILE, top = blockIdx.y * TILE * E::LANES;
  Results<E> results;
  SCINT_UNROLL
  for (int i = 0; i < ROWS * TILE / 32; i++)
    results[i % ROWS][i / ROWS] = E::neutral();
  for (int i = 0; i < args.pieces.count; i++)
    apply_piece<E>(args, args.pieces.pieces[i], left, top, results);

  /* Through shared memory, so that each thread writes several neighbouring pixels at once. */
  constexpr int N = 16 / sizeof(typename E::Word);
  typename E::Word *words = dynamic_shared<typename E::Word>() + threadIdx.y * ROWS * TILE;
  SCINT_UNROLL
  for (int i = 0; i < ROWS * TILE / 32; i++)
    words[i * 32 + threadIdx.x] = results[i / (TILE / 32)][i % (TILE / 32)];
  __syncwarp();
  for (int i = N * threadIdx.x; i < ROWS * TILE; i += N * 32) {
    const auto run = *reinterpret_cast<const Run<typename E::Word, N> *>(words + i);
    SCINT_UNROLL
    for (int lane = 0; lane < E::LANES; lane++) {
      const int x = left + i % TILE, y = top + lane * TILE + threadIdx.y * ROWS + i / TILE;
      Run<typename E::Sample, N> result;
      SCINT_UNROLL
      for (int k = 0; k < N; k++)
        result.at[k] = E::lane(run.at[k], lane);
      if (x < args.sweep.to.width && y < args.sweep.to.height)
        E::finish(args.sweep, x, y, result);
    }
  }
}

template <class E>
size_t shared_bytes(int piece_height) {
  return (TILE + piece_height - 1) * PITCH * sizeof(typename E::Word);
}

} // namespace

Pieces prepare_pieces(ScintWorkspace *workspace, const ScintFootprint &footprint,
                      ScintSample sample) {
  for (const bool dilate : {false, true})
    with_extreme(workspace->queue, sample, dilate, [&](auto extreme) {
      using E = decltype(extreme);
      allow_shared(workspace->queue, pieces_kernel<E>, shared_bytes<E>(scint_piece_height(sample)));
    });
  Pieces pieces = {upload<ScintPiece>(workspace, footprint.pieces),
                   upload<ScintTap>(workspace, footprint.taps), int(footprint.pieces->len), 1};
  for (int i = 0; i < pieces.count; i++)
    pieces.tallest =
        scint_max(pieces.tallest, g_array_index(footprint.pieces, ScintPiece, i).box.height);
  return pieces;
}

void sweep_pieces(ScintQueue *queue, const Pieces &pieces, const ScintSweep &sweep) {
  with_extreme(queue, sweep.to.sample, sweep.dilate, [&](auto extreme) {
    using E = decltype(extreme);
    const dim3 blocks(scint_div_up(sweep.to.width, TILE),
                      scint_div_up(sweep.to.height, TILE * E::LANES));
    launch(queue, pieces_kernel<E>, {blocks, dim3(32, WARPS), shared_bytes<E>(pieces.tallest)},
           PiecesArgs{sweep, pieces});
  });
}

} // namespace scint
