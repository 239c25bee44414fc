#include "core/mask.h"

#define MASK_EXAMPLE "as in mask=\"010,111,010\""

static bool shape_covers(ScintShape shape, int width, int height, int x, int y) {
  const int a = height / 2, b = width / 2;
  switch (shape) {
  case SCINT_SHAPE_CROSS:
    return y == a || x == b;
  case SCINT_SHAPE_ELLIPSE: {
    const double rise = a ? (double)(y - a) / a : 1;
    return abs(x - b) <= rint(b * sqrt(1 - rise * rise));
  }
  default:
    return true;
  }
}

static void draw_shape(ScintMask *mask, const ScintMaskSettings *settings) {
  mask->width = settings->width ? settings->width : settings->size;
  mask->height = settings->height ? settings->height : settings->size;
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      mask->set[y][x] = shape_covers(settings->shape, mask->width, mask->height, x, y);
}

static bool parse_row(ScintMask *mask, const char *row, GError **error) {
  int length = 0;
  for (const char *at = row; *at; at = g_utf8_next_char(at)) {
    if (g_ascii_isspace(*at))
      continue;
    if (*at != '0' && *at != '1')
      return SCINT_FAIL(error, SETTINGS,
                        "Row %d of the mask holds '%.*s'. Write rows of 0 and 1 with commas "
                        "between them, " MASK_EXAMPLE ".",
                        mask->height + 1, (int)(g_utf8_next_char(at) - at), at);
    if (length == SCINT_MAX_MASK || mask->height == SCINT_MAX_MASK)
      return SCINT_FAIL(error, SETTINGS, "The mask is larger than %d x %d. Use a smaller one.",
                        SCINT_MAX_MASK, SCINT_MAX_MASK);
    mask->set[mask->height][length++] = *at == '1';
  }
  if (length == 0)
    return true;
  if (mask->height > 0 && length != mask->width)
    return SCINT_FAIL(error, SETTINGS,
                      "Row %d of the mask has %d entries, but row 1 has %d. Make the rows equally "
                      "long, " MASK_EXAMPLE ".",
                      mask->height + 1, length, mask->width);
  mask->width = length;
  mask->height++;
  return true;
}

static bool parse_text(ScintMask *mask, const char *typed, GError **error) {
  g_autofree char *text = g_strstrip(g_utf8_make_valid(typed, -1));
  g_auto(GStrv) rows = g_strsplit_set(text, ",\r\n", -1);
  for (int i = 0; rows[i]; i++)
    if (!parse_row(mask, rows[i], error))
      return false;
  if (mask->height == 0)
    return SCINT_FAIL(error, SETTINGS, "The mask has no entries. Write it " MASK_EXAMPLE ".");
  if (mask->height == 1 && strpbrk(text, " \t"))
    return SCINT_FAIL(error, SETTINGS,
                      "The spaces in the mask could separate entries or rows. Put commas between "
                      "rows, " MASK_EXAMPLE ", and write a single row without spaces.");
  return true;
}

static bool place_anchor(ScintMask *mask, const ScintMaskSettings *settings, GError **error) {
  mask->anchor_x = settings->anchor_x < 0 ? mask->width / 2 : settings->anchor_x;
  mask->anchor_y = settings->anchor_y < 0 ? mask->height / 2 : settings->anchor_y;
  if (mask->anchor_x >= mask->width || mask->anchor_y >= mask->height)
    return SCINT_FAIL(error, SETTINGS,
                      "The anchor (%d, %d) is outside the %d x %d mask. Keep anchor-x below %d and "
                      "anchor-y below %d.",
                      mask->anchor_x, mask->anchor_y, mask->width, mask->height, mask->width,
                      mask->height);
  return true;
}

ScintMask *scint_mask_new(const ScintMaskSettings *settings, GError **error) {
  g_autofree ScintMask *mask = g_new0(ScintMask, 1);
  if (!settings->text)
    draw_shape(mask, settings);
  else if (!parse_text(mask, settings->text, error))
    return NULL;
  return place_anchor(mask, settings, error) ? g_steal_pointer(&mask) : NULL;
}

void scint_mask_reflect(ScintMask *mask) {
  g_autofree ScintMask *original = g_memdup2(mask, sizeof *mask);
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      mask->set[y][x] = original->set[mask->height - 1 - y][mask->width - 1 - x];
  mask->anchor_x = mask->width - 1 - mask->anchor_x;
  mask->anchor_y = mask->height - 1 - mask->anchor_y;
}
