#include "core/footprint.h"

/* Below this height a cross is cheaper as runs than as two sweeps. */
#define MIN_SPLIT_CROSS 16

/* Here boxes are in the mask's own rows and columns, until from_anchor(). */
static ScintBox from_anchor(const ScintMask *mask, ScintBox box) {
  return (ScintBox){box.left - mask->anchor_x, box.top - mask->anchor_y, box.width, box.height};
}

/* Shrinks the box to the set entries within it, and counts them. */
static int trim(const ScintMask *mask, ScintBox *box) {
  int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0, count = 0;
  for (int y = box->top; y < MIN(box->top + box->height, mask->height); y++)
    for (int x = box->left; x < MIN(box->left + box->width, mask->width); x++)
      if (mask->set[y][x]) {
        left = MIN(left, x);
        top = MIN(top, y);
        right = MAX(right, x + 1);
        bottom = MAX(bottom, y + 1);
        count++;
      }
  *box = count ? (ScintBox){left, top, right - left, bottom - top} : (ScintBox){0};
  return count;
}

static bool is_solid(const ScintMask *mask, ScintBox *box) {
  return trim(mask, box) == box->width * box->height && mask->set[mask->anchor_y][mask->anchor_x];
}

static void add_taps(GArray *taps, const ScintMask *mask, ScintBox box, int level) {
  const int span = 1 << level;
  for (int y = 0; y < box.height; y++) {
    const bool *row = &mask->set[box.top + y][box.left];
    for (int x = 0, length = 0; x <= box.width; x++) {
      if (x < box.width && row[x]) {
        length++;
        continue;
      }
      if (length >= span && length < 2 * span) {
        const ScintTap ends[] = {{x - length, y}, {x - span, y}};
        g_array_append_vals(taps, ends, length == span ? 1 : 2);
      }
      length = 0;
    }
  }
}

static void add_piece(ScintFootprint *footprint, const ScintMask *mask, ScintBox box) {
  if (trim(mask, &box) == 0)
    return;
  ScintPiece piece = {.box = from_anchor(mask, box), .first_tap = {(int)footprint->taps->len}};
  for (int level = 0; level < SCINT_PIECE_LEVELS; level++) {
    add_taps(footprint->taps, mask, box, level);
    piece.first_tap[level + 1] = (int)footprint->taps->len;
    if (piece.first_tap[level + 1] > piece.first_tap[level])
      piece.levels = level + 1;
  }
  g_array_append_val(footprint->pieces, piece);
}

static ScintFootprint in_pieces(const ScintMask *mask, ScintBox bounds, ScintSample sample) {
  ScintFootprint footprint = {.pieces = g_array_new(false, false, sizeof(ScintPiece)),
                              .taps = g_array_new(false, false, sizeof(ScintTap))};
  const int height = scint_piece_height(sample);
  for (int y = 0; y < bounds.height; y += height)
    for (int x = 0; x < bounds.width; x += SCINT_PIECE_WIDTH)
      add_piece(&footprint, mask,
                (ScintBox){bounds.left + x, bounds.top + y, SCINT_PIECE_WIDTH, height});
  return footprint;
}

int scint_footprints_init(ScintFootprint footprints[SCINT_MAX_FOOTPRINTS], const ScintMask *mask,
                          ScintSample sample) {
  ScintBox bounds = {0, 0, mask->width, mask->height};
  if (is_solid(mask, &bounds)) {
    footprints[0] = (ScintFootprint){.solid = true, .box = from_anchor(mask, bounds)};
    return 1;
  }
  ScintBox row = {0, mask->anchor_y, mask->width, 1}, column = {mask->anchor_x, 0, 1, mask->height};
  if (is_solid(mask, &row) && is_solid(mask, &column) && column.height >= MIN_SPLIT_CROSS &&
      trim(mask, &bounds) == row.width + column.height - 1) {
    footprints[0] = (ScintFootprint){.solid = true, .box = from_anchor(mask, row)};
    footprints[1] = (ScintFootprint){.solid = true, .box = from_anchor(mask, column)};
    return 2;
  }
  footprints[0] = in_pieces(mask, bounds, sample);
  return 1;
}

void scint_footprint_clear(ScintFootprint *footprint) {
  g_clear_pointer(&footprint->pieces, g_array_unref);
  g_clear_pointer(&footprint->taps, g_array_unref);
}
