/* Point maths that moves pixels between formats. */
#pragma once

#include "core/matrix.h"
#include "core/records.h"

typedef struct {
  uint8_t red, green, blue, alpha;
} __attribute__((aligned(4))) ScintColour;

typedef enum {
  SCINT_TRANSFER_COMPONENT, /* the first component to grey of the same depth */
  SCINT_TRANSFER_LUMA,      /* RGB to 8-bit grey, with BT.601 weights */
  SCINT_TRANSFER_COLOUR,    /* 8-bit grey or any colour format to any colour format */
} ScintTransferKind;

typedef struct ScintTransfer {
  ScintTransferKind kind;
  ScintPicture from, to;
  const ScintColour *palette; /* optional: 256 colours for grey input */
  ScintColourMatrix matrix;
} ScintTransfer;

/* Grey to grey. With a range, its low..high becomes the whole of the integer output's range. */
typedef struct ScintRescale {
  ScintImage from, to;
  const ScintResultsHeader *range;
} ScintRescale;

SCINT_INLINE uint8_t *scint_component_address(const ScintPicture *picture, int component, int x,
                                              int y) {
  const ScintComponent *c = &picture->format.components[component];
  return picture->planes.data[c->plane] + (y >> c->y_shift) * picture->planes.pitch[c->plane] +
         ((x >> c->x_shift) * c->step + c->offset);
}

SCINT_INLINE int scint_swap_if(bool swap, int value) {
  return swap ? (value >> 8 | value << 8) & 0xffff : value;
}

SCINT_INLINE int scint_load_component(const ScintPicture *picture, int component, int x, int y) {
  const uint8_t *at = scint_component_address(picture, component, x, y);
  return picture->format.sample == SCINT_U8
             ? *at
             : scint_swap_if(picture->format.big_endian, *(const uint16_t *)at);
}

SCINT_INLINE void scint_store_component(const ScintPicture *picture, int component, int x, int y,
                                        int value) {
  uint8_t *at = scint_component_address(picture, component, x, y);
  if (picture->format.sample == SCINT_U8)
    *at = (uint8_t)value;
  else
    *(uint16_t *)at = (uint16_t)scint_swap_if(picture->format.big_endian, value);
}

/* Rounds into 0..top. NaN becomes 0. */
SCINT_INLINE int scint_saturate(float value, float top) {
  return (int)((value > 0 ? (value < top ? value : top) : 0) + 0.5f);
}

typedef struct {
  float low, gain, top;
} ScintWindowing;

/* Without a range, values are kept. An empty range turns everything above it white. */
SCINT_INLINE ScintWindowing scint_windowing(const ScintRescale *rescale) {
  const ScintResultsHeader *range = rescale->range;
  ScintWindowing windowing = {0, 1, (float)scint_integer_max(rescale->to.sample)};
  if (range) {
    windowing.low = range->low;
    windowing.gain =
        range->high > range->low ? windowing.top / (range->high - range->low) : INFINITY;
  }
  return windowing;
}

SCINT_INLINE int scint_window_sample(const ScintWindowing *windowing, float value) {
  return scint_saturate((value - windowing->low) * windowing->gain, windowing->top);
}

/* A sample with more bits set than its format has saturates. */
SCINT_INLINE int scint_eight_bits(int value, int excess_bits) {
  return scint_min(value >> excess_bits, 255);
}

/* In place. The fourth component is left alone. */
SCINT_INLINE void scint_apply_matrix(const ScintColourMatrix *matrix, int components[4]) {
  const int a = components[0], b = components[1], c = components[2];
  for (int i = 0; i < 3; i++) {
    const int *row = matrix->rows[i];
    components[i] = scint_clamp(row[0] * a + row[1] * b + row[2] * c + row[3], 0, 0xffffff) >> 16;
  }
}

/* Grey counts as three equal components. */
SCINT_INLINE bool scint_transfer_keeps_components(const ScintTransfer *transfer) {
  const ScintFormat *from = &transfer->from.format, *to = &transfer->to.format;
  if (from->model == SCINT_GREY)
    return to->model == SCINT_RGB && !transfer->palette;
  return from->model == to->model && from->red_weight == to->red_weight &&
         from->full_range == to->full_range;
}

/* From the source's model to the destination's. */
SCINT_INLINE void scint_convert_components(const ScintTransfer *transfer, int components[4]) {
  if (transfer->palette) {
    const ScintColour colour = transfer->palette[components[0]];
    components[0] = colour.red;
    components[1] = colour.green;
    components[2] = colour.blue;
  }
  scint_apply_matrix(&transfer->matrix, components);
}

SCINT_INLINE int scint_luma_of(unsigned red, unsigned green, unsigned blue) {
  return (int)((299 * red + 587 * green + 114 * blue + 500) / 1000);
}

/* Of a cell of 1 << shift pixels. */
SCINT_INLINE int scint_mean_chroma(int sum, int shift) {
  return (sum + (1 << shift) / 2) >> shift;
}
