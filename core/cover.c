#include "core/cover.h"

typedef struct {
  ScintCover *cover;
  int width, height;                                 /* of the core */
  bool fits[SCINT_MAX_MASK + 2][SCINT_MAX_MASK + 2]; /* by its corner, with a margin of one */
  bool hopeless[SCINT_MAX_MASK][SCINT_MAX_MASK];
} Search;

static bool fits(const Search *search, int x, int y) {
  return search->fits[y + 1][x + 1];
}

static void find_fits(Search *search, const ScintMask *mask) {
  int tall[SCINT_MAX_MASK] = {};
  for (int y = 0; y < mask->height; y++)
    for (int x = 0, wide = 0; x < mask->width; x++) {
      tall[x] = mask->set[y][x] ? tall[x] + 1 : 0;
      wide = tall[x] >= search->height ? wide + 1 : 0;
      search->fits[y + 1][x + 1] = wide >= search->width;
    }
}

/* Marks the entries that no copy can reach. */
static void find_hopeless(Search *search, const ScintMask *mask) {
  int below[SCINT_MAX_MASK] = {};
  for (int y = mask->height - 1; y >= 0; y--)
    for (int x = mask->width - 1, beside = 0; x >= 0; x--) {
      below[x] = fits(search, x, y) ? search->height : MAX(below[x] - 1, 0);
      beside = below[x] ? search->width : MAX(beside - 1, 0);
      search->hopeless[y][x] = !beside;
    }
}

static void place(Search *search, int x, int y) {
  search->cover->corners.set[y][x] = true;
  for (int row = y - search->height + 1; row <= y; row++)
    memset(&search->cover->rest.set[row][x - search->width + 1], 0, search->width);
}

/* The copy over this entry that reaches furthest into what comes later. */
static void place_over(Search *search, int left, int top) {
  const ScintMask *rest = &search->cover->rest;
  for (int y = MIN(top + search->height, rest->height) - 1; y >= top; y--)
    for (int x = MIN(left + search->width, rest->width) - 1; x >= left; x--)
      if (fits(search, x, y)) {
        place(search, x, y);
        return;
      }
}

ScintCover *scint_cover_new(const ScintMask *mask, int core_width, int core_height) {
  g_autofree Search *search = g_new0(Search, 1);
  ScintCover *cover = search->cover = g_new(ScintCover, 1);
  cover->corners = cover->rest = *mask;
  memset(cover->corners.set, 0, sizeof mask->set);
  search->width = core_width;
  search->height = core_height;
  find_fits(search, mask);
  find_hopeless(search, mask);

  /* A copy that is wedged into a corner of the outline has no substitute. */
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      if (fits(search, x, y) && core_width > 1 && core_height > 1 &&
          !(fits(search, x - 1, y) && fits(search, x + 1, y)) &&
          !(fits(search, x, y - 1) && fits(search, x, y + 1)))
        place(search, x, y);
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      if (cover->rest.set[y][x] && !search->hopeless[y][x])
        place_over(search, x, y);
  return cover;
}
