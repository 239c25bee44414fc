/* Point maths for drawing results on a colour picture. */
#pragma once

#include "core/pixel.h"

typedef struct ScintDrawing {
  ScintPicture canvas;
  const ScintResultsHeader *keypoints;
  uint32_t capacity; /* records that the buffer has room for, whatever its header claims */
  int ink[4];        /* in the canvas's components */
  float line_width;
} ScintDrawing;

typedef struct {
  float x, y, radius;
  int left, top, width, height; /* the canvas pixels that it may touch */
} ScintRing;

SCINT_INLINE uint32_t scint_drawing_count(const ScintDrawing *drawing) {
  return drawing->keypoints->count < drawing->capacity ? drawing->keypoints->count
                                                       : drawing->capacity;
}

/* The ring that marks a keypoint, scaled from the measured frame to the canvas. */
SCINT_INLINE ScintRing scint_keypoint_ring(const ScintDrawing *drawing, uint32_t index) {
  const ScintResultsHeader *header = drawing->keypoints;
  const ScintKeypoint *point = (const ScintKeypoint *)(header + 1) + index;
  const float width = (float)drawing->canvas.format.width;
  const float height = (float)drawing->canvas.format.height;
  const float x_scale = width / (float)header->width, y_scale = height / (float)header->height;
  ScintRing ring;
  ring.x = (point->x + 0.5f) * x_scale - 0.5f;
  ring.y = (point->y + 0.5f) * y_scale - 0.5f;
  ring.radius = fmaxf(point->size * sqrtf(x_scale * y_scale) / 2, 2);
  const float reach = ring.radius + drawing->line_width / 2 + 1;
  ring.left = scint_saturate(ring.x - reach, width);
  ring.top = scint_saturate(ring.y - reach, height);
  ring.width = scint_saturate(ring.x + reach, width) - ring.left;
  ring.height = scint_saturate(ring.y + reach, height) - ring.top;
  return ring;
}

/* Rings may overlap in any order, because all write the same values. */
SCINT_INLINE void scint_draw_ring_pixel(const ScintDrawing *drawing, const ScintRing *ring, int x,
                                        int y) {
  const ScintFormat *format = &drawing->canvas.format;
  const float dx = (float)x - ring->x, dy = (float)y - ring->y;
  if (fabsf(sqrtf(dx * dx + dy * dy) - ring->radius) <= drawing->line_width / 2)
    for (int c = 0; c < format->n_components; c++)
      scint_store_component(&drawing->canvas, c, x, y, drawing->ink[c] << format->excess_bits);
}
