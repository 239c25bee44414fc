/* Moves pixels between formats. Between 8-bit formats a thread takes four pixels of two rows as
 * whole words, and sorts their bytes by tables that the host has made. */
#include "core/pixel.h"
#include "cuda/kernels.cuh"
#include "cuda/launch.cuh"
#include "cuda/samples.cuh"

namespace scint {
namespace {

/* A source pixel as 8-bit components of the destination's model. */
__device__ __forceinline__ void transfer_components(const ScintTransfer *transfer, int x, int y,
                                                    int components[4]) {
  const ScintFormat *from = &transfer->from.format;
  for (int c = 0; c < 3; c++)
    components[c] = scint_eight_bits(
        scint_load_component(&transfer->from, from->model == SCINT_GREY ? 0 : c, x, y),
        from->excess_bits);
  components[3] = from->has_alpha ? scint_load_component(&transfer->from, 3, x, y) : 255;
  if (!scint_transfer_keeps_components(transfer))
    scint_convert_components(transfer, components);
}

/* The first pixel of each chroma cell writes the cell's mean chroma. */
__device__ __forceinline__ void transfer_colour(const ScintTransfer *transfer, int x, int y) {
  const ScintFormat *to = &transfer->to.format;
  const int x_shift = to->components[1].x_shift, y_shift = to->components[1].y_shift;
  int own[4];
  transfer_components(transfer, x, y, own);
  scint_store_component(&transfer->to, 0, x, y, own[0] << to->excess_bits);
  if (to->n_components == 4)
    scint_store_component(&transfer->to, 3, x, y, own[3]);
  if ((x & x_shift) || (y & y_shift))
    return;
  const int shift = x_shift + y_shift;
  for (int i = 1; i < 1 << shift; i++) {
    int other[4];
    transfer_components(transfer, scint_min(x + (i & x_shift), to->width - 1),
                        scint_min(y + (i >> x_shift), to->height - 1), other);
    own[1] += other[1];
    own[2] += other[2];
  }
  for (int c = 1; c < 3; c++)
    scint_store_component(&transfer->to, c, x, y,
                          scint_mean_chroma(own[c], shift) << to->excess_bits);
}

/* `kind` is passed apart so that a caller's loop can be specialised for it. */
__device__ __forceinline__ void transfer_pixel(const ScintTransfer *transfer,
                                               ScintTransferKind kind, int x, int y) {
  const ScintPicture *from = &transfer->from;
  if (kind == SCINT_TRANSFER_COLOUR) {
    transfer_colour(transfer, x, y);
  } else if (kind == SCINT_TRANSFER_LUMA) {
    *scint_component_address(&transfer->to, 0, x, y) = (uint8_t)scint_luma_of(
        *scint_component_address(from, 0, x, y), *scint_component_address(from, 1, x, y),
        *scint_component_address(from, 2, x, y));
  } else {
    scint_store_component(&transfer->to, 0, x, y, scint_load_component(from, 0, x, y));
  }
}

constexpr int THREADS = 128, ACROSS = 4, DOWN = 2,
              CELLS = 2; /* one above another, for each thread */

using Words = Run<uint32_t, 4>;

/* Any four of sixteen bytes. */
struct Shuffle {
  uint16_t low = 0, high = 0, join = 0;

  void take(int to, int from) {
    (from < 8 ? low : high) |= from % 8 << 4 * to;
    join |= (from < 8 ? to : 4 + to) << 4 * to;
  }
  __device__ __forceinline__ uint32_t operator()(const Words &w) const {
    return __byte_perm(__byte_perm(w.at[0], w.at[1], low), __byte_perm(w.at[2], w.at[3], high),
                       join);
  }
};

struct CellPlane {
  int bytes, y_shift; /* no bytes: the format lacks it */
};

struct CellArgs {
  ScintTransfer transfer;
  CellPlane from[4], to[SCINT_MAX_PLANES]; /* by component, and by plane */
  Shuffle gather[4], scatter[SCINT_MAX_PLANES][4];
  bool keeps_components;
};

CellPlane cell_plane(const ScintComponent &component) {
  return {component.step * (ACROSS >> component.x_shift), component.y_shift};
}

CellArgs plan_cells(const ScintTransfer &transfer) {
  CellArgs args = {transfer, {}, {}, {}, {}, scint_transfer_keeps_components(&transfer)};
  const ScintFormat &from = transfer.from.format, &to = transfer.to.format;
  const int wanted = transfer.kind == SCINT_TRANSFER_COMPONENT || from.model == SCINT_GREY ? 1
                     : transfer.kind == SCINT_TRANSFER_COLOUR && from.has_alpha            ? 4
                                                                                           : 3;
  for (int c = 0; c < wanted; c++) {
    const ScintComponent &component = from.components[c];
    args.from[c] = cell_plane(component);
    for (int x = 0; x < ACROSS; x++)
      args.gather[c].take(x, (x >> component.x_shift) * component.step + component.offset);
  }
  for (int c = 0; c < to.n_components; c++) {
    const ScintComponent &component = to.components[c];
    args.to[component.plane] = cell_plane(component);
    for (int x = 0; x < ACROSS; x += 1 << component.x_shift) {
      const int at = (x >> component.x_shift) * component.step + component.offset;
      args.scatter[component.plane][at / 4].take(at % 4, 4 * c + x);
    }
  }
  return args;
}

__device__ __forceinline__ uint8_t *cell_address(const ScintPlanes &planes, int plane,
                                                 CellPlane shape, int cell, int y) {
  return planes.data[plane] + (y >> shape.y_shift) * planes.pitch[plane] + cell * shape.bytes;
}

__device__ __forceinline__ Words load_cell(const uint8_t *at, int bytes) {
  if (bytes == 16)
    return *reinterpret_cast<const Words *>(at);
  const uint32_t *words = reinterpret_cast<const uint32_t *>(at);
  return {{bytes == 2 ? *reinterpret_cast<const uint16_t *>(at) : words[0],
           bytes > 4 ? words[1] : 0, bytes > 8 ? words[2] : 0, 0}};
}

__device__ __forceinline__ void store_cell(uint8_t *at, int bytes, const Shuffle *scatter,
                                           const Words &components) {
  uint32_t *words = reinterpret_cast<uint32_t *>(at);
  if (bytes == 2) {
    *reinterpret_cast<uint16_t *>(at) = uint16_t(scatter[0](components));
  } else if (bytes == 16) {
    *reinterpret_cast<Words *>(at) = {{scatter[0](components), scatter[1](components),
                                       scatter[2](components), scatter[3](components)}};
  } else {
    SCINT_UNROLL
    for (int i = 0; i < 3; i++)
      if (4 * i < bytes)
        words[i] = scatter[i](components);
  }
}

/* A word for each component, with a byte for each pixel. */
__device__ __forceinline__ Words load_components(const CellArgs &args, int cell, int y) {
  const ScintPicture &from = args.transfer.from;
  Words components, words = {};
  SCINT_UNROLL
  for (int c = 0; c < 4; c++) {
    const int plane = from.format.components[c].plane;
    if (args.from[c].bytes &&
        (c == 0 || plane != from.format.components[scint_max(c - 1, 0)].plane))
      words =
          load_cell(cell_address(from.planes, plane, args.from[c], cell, y), args.from[c].bytes);
    components.at[c] = args.from[c].bytes ? args.gather[c](words) : c == 3 ? ~0u : components.at[0];
  }
  return components;
}

template <ScintTransferKind KIND>
__device__ __forceinline__ Words convert(const CellArgs &args, const Words &in) {
  if (KIND == SCINT_TRANSFER_COMPONENT || (KIND == SCINT_TRANSFER_COLOUR && args.keeps_components))
    return in;
  Words out = {};
  SCINT_UNROLL
  for (int x = 0; x < ACROSS; x++) {
    int components[4];
    SCINT_UNROLL
    for (int c = 0; c < 4; c++)
      components[c] = in.at[c] >> 8 * x & 255;
    if (KIND == SCINT_TRANSFER_LUMA)
      components[0] = scint_luma_of(components[0], components[1], components[2]);
    else
      scint_convert_components(&args.transfer, components);
    SCINT_UNROLL
    for (int c = 0; c < 4; c++)
      out.at[c] |= uint32_t(components[c]) << 8 * x;
  }
  return out;
}

/* Leaves the rounded mean of each chroma cell in its first pixel. */
__device__ __forceinline__ void average_chroma(const ScintComponent &chroma, Words (&rows)[DOWN]) {
  const auto pair_sums = [](uint32_t bytes) {
    return (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
  };
  SCINT_UNROLL
  for (int c = 1; c < 3; c++) {
    const uint32_t upper = pair_sums(rows[0].at[c]), lower = pair_sums(rows[1].at[c]);
    rows[0].at[c] = chroma.y_shift ? (upper + lower + 0x00020002) >> 2 : (upper + 0x00010001) >> 1;
    rows[1].at[c] = (lower + 0x00010001) >> 1;
  }
}

template <ScintTransferKind KIND>
__device__ __forceinline__ void transfer_singly(const ScintTransfer &transfer, int left, int top,
                                                int columns) {
  for (int y = top; y < scint_min(top + DOWN * CELLS, transfer.to.format.height); y++)
    for (int x = left; x < scint_min(left + columns, transfer.to.format.width); x++)
      transfer_pixel(&transfer, KIND, x, y);
}

template <ScintTransferKind KIND>
__global__ void __launch_bounds__(THREADS) transfer_cells(const __grid_constant__ CellArgs args) {
  const ScintPicture &to = args.transfer.to;
  const int cell = blockIdx.x * THREADS + threadIdx.x, top = blockIdx.y * DOWN * CELLS;
  if ((cell + 1) * ACROSS > to.format.width || top + DOWN * CELLS > to.format.height) {
    transfer_singly<KIND>(args.transfer, cell * ACROSS, top, ACROSS);
    return;
  }
  Words rows[CELLS][DOWN];
  SCINT_UNROLL
  for (int y = 0; y < DOWN * CELLS; y++)
    rows[y / DOWN][y % DOWN] = load_components(args, cell, top + y);
  SCINT_UNROLL
  for (int k = 0; k < CELLS; k++) {
    SCINT_UNROLL
    for (int y = 0; y < DOWN; y++)
      rows[k][y] = convert<KIND>(args, rows[k][y]);
    if (KIND == SCINT_TRANSFER_COLOUR && to.format.components[1].x_shift)
      average_chroma(to.format.components[1], rows[k]);
    SCINT_UNROLL
    for (int i = 0; i < DOWN * (KIND == SCINT_TRANSFER_COLOUR ? SCINT_MAX_PLANES : 1); i++) {
      const int y = i % DOWN, plane = i / DOWN;
      if (args.to[plane].bytes && !(y & args.to[plane].y_shift))
        store_cell(cell_address(to.planes, plane, args.to[plane], cell, top + k * DOWN + y),
                   args.to[plane].bytes, args.scatter[plane], rows[k][y]);
    }
  }
}

template <ScintTransferKind KIND>
__global__ void transfer_pixels(const __grid_constant__ ScintTransfer transfer) {
  transfer_singly<KIND>(transfer, blockIdx.x * THREADS + threadIdx.x, blockIdx.y * DOWN * CELLS, 1);
}

template <ScintTransferKind KIND>
void launch_transfer(ScintQueue *queue, const ScintTransfer &transfer) {
  const ScintFormat &to = transfer.to.format;
  const bool in_cells = transfer.from.format.sample == SCINT_U8 && to.sample == SCINT_U8;
  const dim3 blocks(scint_div_up(to.width, THREADS * (in_cells ? ACROSS : 1)),
                    scint_div_up(to.height, DOWN * CELLS));
  if (in_cells)
    launch(queue, transfer_cells<KIND>, {blocks, THREADS}, plan_cells(transfer));
  else
    launch(queue, transfer_pixels<KIND>, {blocks, THREADS}, transfer);
}

} // namespace

void transfer(ScintQueue *queue, const ScintTransfer *transfer) {
  void (*const launchers[])(ScintQueue *, const ScintTransfer &) = {
      launch_transfer<SCINT_TRANSFER_COMPONENT>, launch_transfer<SCINT_TRANSFER_LUMA>,
      launch_transfer<SCINT_TRANSFER_COLOUR>};
  launchers[transfer->kind](queue, *transfer);
}

} // namespace scint
