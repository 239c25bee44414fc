#include "core/footprint.h"

#include "core/cover.h"

/* Below this height a cross is cheaper as runs than as two sweeps. */
constexpr int MIN_SPLIT_CROSS = 16;

/* Measured costs, in looks at a table. Those of a table are for each of its entries to an output.
 */
constexpr double LOAD_COST = 8.0;
constexpr double DOUBLING_COST = 1.4;
constexpr double STACKED_COST = 0.4; /* of a tap below another */
constexpr double CORE_COST = 26.0;
constexpr double TILE_SIDE = 64.0;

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
  *box = count ? (ScintBox){left, top, right - left, bottom - top} : (ScintBox){};
  return count;
}

static bool is_solid(const ScintMask *mask, ScintBox *box) {
  return trim(mask, box) == box->width * box->height && mask->set[mask->anchor_y][mask->anchor_x];
}

/* `first` is the level's first tap. */
static void add_tap(GArray *taps, guint first, int x, int y) {
  for (guint i = first; i < taps->len; i++) {
    ScintTap *above = &g_array_index(taps, ScintTap, i);
    if (above->x == x && above->y + above->rows == y && above->rows < SCINT_MAX_STACK) {
      above->rows++;
      return;
    }
  }
  g_array_append_vals(taps, &(ScintTap){x, y, 1}, 1);
}

static int compare_stacks(const void *a, const void *b) {
  return ((const ScintTap *)a)->rows - ((const ScintTap *)b)->rows;
}

static void add_taps(GArray *taps, const ScintMask *mask, ScintBox box, int level) {
  const int span = 1 << level;
  const guint first = taps->len;
  for (int y = 0; y < box.height; y++) {
    const bool *row = &mask->set[box.top + y][box.left];
    for (int x = 0, length = 0; x <= box.width; x++) {
      if (x < box.width && row[x]) {
        length++;
        continue;
      }
      if (length >= span && length < 2 * span)
        add_tap(taps, first, x - length, y);
      if (length > span && length < 2 * span)
        add_tap(taps, first, x - span, y);
      length = 0;
    }
  }
  if (taps->len > first)
    qsort(&g_array_index(taps, ScintTap, first), taps->len - first, sizeof(ScintTap),
          compare_stacks);
}

static void add_piece(ScintFootprint *footprint, const ScintMask *mask, ScintBox box,
                      bool reads_cores) {
  if (trim(mask, &box) == 0)
    return;
  ScintPiece piece = {.box = from_anchor(mask, box),
                      .reads_cores = reads_cores,
                      .first_tap = {(int)footprint->taps->len}};
  for (int level = 0; level < SCINT_PIECE_LEVELS; level++) {
    add_taps(footprint->taps, mask, box, level);
    piece.first_tap[level + 1] = (int)footprint->taps->len;
    if (piece.first_tap[level + 1] > piece.first_tap[level])
      piece.levels = level + 1;
  }
  g_array_append_val(footprint->pieces, piece);
}

static void add_pieces(ScintFootprint *footprint, const ScintMask *mask, ScintSample sample,
                       bool reads_cores) {
  ScintBox bounds = {0, 0, mask->width, mask->height};
  if (trim(mask, &bounds) == 0)
    return;
  /* Equal pieces have less halo than full ones and a remainder. */
  const int width = scint_div_up(bounds.width, scint_div_up(bounds.width, SCINT_PIECE_WIDTH));
  const int height =
      scint_div_up(bounds.height, scint_div_up(bounds.height, scint_piece_height(sample)));
  for (int y = 0; y < bounds.height; y += height)
    for (int x = 0; x < bounds.width; x += width)
      add_piece(footprint, mask, (ScintBox){bounds.left + x, bounds.top + y, width, height},
                reads_cores);
}

static ScintFootprint no_pieces(void) {
  return (ScintFootprint){.pieces = g_array_new(false, false, sizeof(ScintPiece)),
                          .taps = g_array_new(false, false, sizeof(ScintTap))};
}

static ScintFootprint solid(ScintBox box) {
  return (ScintFootprint){.solid = true, .box = box};
}

static double cost(const ScintDecomposition *decomposition) {
  const ScintFootprint *footprint = &decomposition->parts[decomposition->has_core];
  double sum = decomposition->has_core * CORE_COST;
  for (guint i = 0; i < footprint->taps->len; i++)
    sum += 1 + STACKED_COST * (g_array_index(footprint->taps, ScintTap, i).rows - 1);
  for (guint i = 0; i < footprint->pieces->len; i++) {
    const ScintPiece *piece = &g_array_index(footprint->pieces, ScintPiece, i);
    sum += (1 + (piece->box.width - 1) / TILE_SIDE) * (1 + (piece->box.height - 1) / TILE_SIDE) *
           (LOAD_COST + DOUBLING_COST * (piece->levels - 1));
  }
  return sum;
}

static void try_core(ScintDecomposition *best, const ScintMask *mask, ScintSample sample, int width,
                     int height) {
  if (width > mask->width || height > mask->height)
    return;
  g_autofree ScintCover *cover = scint_cover_new(mask, width, height);
  ScintDecomposition cored = {.count = 2, .has_core = true};
  cored.parts[0] = solid((ScintBox){1 - width, 1 - height, width, height});
  cored.parts[1] = no_pieces();
  add_pieces(&cored.parts[1], &cover->corners, sample, true);
  add_pieces(&cored.parts[1], &cover->rest, sample, false);
  if (cost(&cored) < cost(best)) {
    scint_decomposition_clear(best);
    *best = cored;
  } else {
    scint_decomposition_clear(&cored);
  }
}

static ScintDecomposition in_pieces(const ScintMask *mask, ScintSample sample) {
  ScintDecomposition best = {.count = 1};
  best.parts[0] = no_pieces();
  add_pieces(&best.parts[0], mask, sample, false);
  for (int side = 3; side <= 64 && cost(&best) > 2 * CORE_COST; side += side / 3) {
    /* Squares, boxes of the mask's own proportions, and the columns and rows of thin lines. */
    const int longer = MAX(mask->width, mask->height);
    try_core(&best, mask, sample, side, side);
    if (mask->width != mask->height)
      try_core(&best, mask, sample, scint_div_up(side * mask->width, longer),
               scint_div_up(side * mask->height, longer));
    try_core(&best, mask, sample, mask->width > mask->height ? side : 1,
             mask->width > mask->height ? 1 : side);
  }
  return best;
}

ScintDecomposition scint_decompose(const ScintMask *mask, ScintSample sample) {
  ScintBox bounds = {0, 0, mask->width, mask->height};
  if (is_solid(mask, &bounds))
    return (ScintDecomposition){1, false, {solid(from_anchor(mask, bounds))}};
  ScintBox row = {0, mask->anchor_y, mask->width, 1}, column = {mask->anchor_x, 0, 1, mask->height};
  if (is_solid(mask, &row) && is_solid(mask, &column) && column.height >= MIN_SPLIT_CROSS &&
      trim(mask, &bounds) == row.width + column.height - 1)
    return (ScintDecomposition){
        2, false, {solid(from_anchor(mask, row)), solid(from_anchor(mask, column))}};
  return in_pieces(mask, sample);
}

void scint_decomposition_clear(ScintDecomposition *decomposition) {
  for (int i = 0; i < decomposition->count; i++) {
    g_clear_pointer(&decomposition->parts[i].pieces, g_array_unref);
    g_clear_pointer(&decomposition->parts[i].taps, g_array_unref);
  }
}
