/* Point maths for drawing results on a colour picture. */
#pragma once

#include "core/kinds.h"
#include "core/pixel.h"

typedef struct ScintDrawing {
  ScintPicture canvas;
  ScintKind kind;
  ScintResults results;
  int ink[4]; /* in the canvas's components */
  float line_width;
} ScintDrawing;

/* A ring, perhaps with a spoke; or with no radius, a filled box. */
typedef struct {
  int left, top, width, height; /* the canvas pixels that it may touch */
  float x, y, radius;
  float spoke_x, spoke_y; /* a unit vector, or 0 */
} ScintStroke;

#define SCINT_PEAK_RADIUS 6

/* A blob's box is four. */
SCINT_INLINE uint32_t scint_stroke_count(const ScintDrawing *drawing) {
  return scint_results_are_whole(&drawing->results, drawing->kind)
             ? drawing->results.header->count * (drawing->kind == SCINT_BLOBS ? 4 : 1)
             : 0;
}

SCINT_INLINE ScintStroke scint_box_stroke(const ScintDrawing *drawing, float left, float top,
                                          float right, float bottom) {
  const float width = (float)drawing->canvas.format.width,
              height = (float)drawing->canvas.format.height;
  ScintStroke stroke = {
      scint_saturate(left, width), scint_saturate(top, height), 0, 0, 0, 0, 0, 0, 0};
  stroke.width = scint_saturate(right, width) - stroke.left;
  stroke.height = scint_saturate(bottom, height) - stroke.top;
  return stroke;
}

SCINT_INLINE ScintStroke scint_ring_stroke(const ScintDrawing *drawing, float x, float y,
                                           float radius) {
  const float reach = radius + drawing->line_width / 2 + 1;
  ScintStroke stroke = scint_box_stroke(drawing, x - reach, y - reach, x + reach, y + reach);
  stroke.x = x;
  stroke.y = y;
  stroke.radius = radius;
  return stroke;
}

/* One side of a frame that lies around the blob, and covers none of it. */
SCINT_INLINE ScintStroke scint_blob_stroke(const ScintDrawing *drawing, const ScintBlob *blob,
                                           int side, float x_scale, float y_scale) {
  const float line = rintf(drawing->line_width);
  const float left = floorf((float)blob->left * x_scale),
              right = ceilf(((float)blob->left + (float)blob->width) * x_scale);
  const float top = floorf((float)blob->top * y_scale),
              bottom = ceilf(((float)blob->top + (float)blob->height) * y_scale);
  return scint_box_stroke(drawing, side == 1 ? right : left - line, side == 3 ? bottom : top - line,
                          side == 0 ? left : right + line, side == 2 ? top : bottom + line);
}

/* Scaled from the measured frame to the canvas. */
SCINT_INLINE ScintStroke scint_stroke(const ScintDrawing *drawing, uint32_t index) {
  const ScintResultsHeader *header = drawing->results.header;
  const float x_scale = (float)drawing->canvas.format.width / (float)header->width,
              y_scale = (float)drawing->canvas.format.height / (float)header->height;
  if (drawing->kind == SCINT_BLOBS)
    return scint_blob_stroke(drawing, (const ScintBlob *)scint_record_at(header, index / 4),
                             (int)(index % 4), x_scale, y_scale);
  if (drawing->kind == SCINT_PEAKS) {
    const ScintPeak *peak = (const ScintPeak *)scint_record_at(header, index);
    return scint_ring_stroke(drawing, (peak->cx + 0.5f) * x_scale - 0.5f,
                             (peak->cy + 0.5f) * y_scale - 0.5f,
                             SCINT_PEAK_RADIUS + drawing->line_width / 2);
  }
  const ScintKeypoint *point = (const ScintKeypoint *)scint_record_at(header, index);
  ScintStroke stroke = scint_ring_stroke(drawing, (point->x + 0.5f) * x_scale - 0.5f,
                                         (point->y + 0.5f) * y_scale - 0.5f,
                                         fmaxf(point->size * sqrtf(x_scale * y_scale) / 2, 2));
  if (point->angle >= 0) {
    const ScintDirection spoke = scint_direction(point->angle / 360);
    const float x = spoke.cosine * x_scale, y = spoke.sine * y_scale, length = sqrtf(x * x + y * y);
    stroke.spoke_x = x / length;
    stroke.spoke_y = y / length;
  }
  return stroke;
}

/* Strokes may overlap in any order, because all write the same values. */
SCINT_INLINE void scint_draw_pixel(const ScintDrawing *drawing, const ScintStroke *stroke, int x,
                                   int y) {
  const ScintFormat *format = &drawing->canvas.format;
  const float dx = (float)x - stroke->x, dy = (float)y - stroke->y, half = drawing->line_width / 2;
  const float along = dx * stroke->spoke_x + dy * stroke->spoke_y,
              aside = dx * stroke->spoke_y - dy * stroke->spoke_x;
  if (stroke->radius == 0 || fabsf(sqrtf(dx * dx + dy * dy) - stroke->radius) <= half ||
      (along > 0 && along <= stroke->radius && fabsf(aside) <= half))
    for (int c = 0; c < format->n_components; c++)
      scint_store_component(&drawing->canvas, c, x, y, drawing->ink[c] << format->excess_bits);
}
