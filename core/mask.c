#include "core/mask.h"

#include "core/bitmap.h"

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

/* One pixel for each step along the longer axis. The anchor is the line's middle step. */
static void draw_line(ScintMask *mask, const ScintMaskSettings *settings) {
  const double radians = fmod(settings->angle, 360) * (G_PI / 180), cosine = cos(radians),
               sine = sin(radians);
  const double longer = fmax(fabs(cosine), fabs(sine));
  const int steps = MAX((int)rint(settings->size * longer), 1), first = -(steps / 2);
  int dx[SCINT_MAX_MASK], dy[SCINT_MAX_MASK];
  for (int i = 0; i < steps; i++) {
    dx[i] = (int)rint((first + i) * cosine / longer);
    dy[i] = -(int)rint((first + i) * sine / longer);
    mask->anchor_x = MAX(mask->anchor_x, -dx[i]);
    mask->anchor_y = MAX(mask->anchor_y, -dy[i]);
  }
  for (int i = 0; i < steps; i++) {
    const int x = mask->anchor_x + dx[i], y = mask->anchor_y + dy[i];
    mask->set[y][x] = true;
    mask->width = MAX(mask->width, x + 1);
    mask->height = MAX(mask->height, y + 1);
  }
}

static bool load_bitmap(ScintMask *mask, ScintFile *file, GError **error) {
  GBytes *contents = scint_file_contents(file, error);
  if (!contents) {
    scint_file_blame(file, "mask-location", error);
    return false;
  }
  const ScintBitmap *bitmap = g_bytes_get_data(contents, NULL);
  mask->width = bitmap->width;
  mask->height = bitmap->height;
  for (int y = 0; y < mask->height; y++)
    memcpy(mask->set[y], &bitmap->set[y * mask->width], mask->width);
  return true;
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

static bool parse_text(ScintMask *mask, const char *text, GError **error) {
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
  const bool is_line =
      settings->shape == SCINT_SHAPE_LINE && !settings->text && !settings->location;
  mask->anchor_x = settings->anchor_x >= 0 ? settings->anchor_x
                   : is_line               ? mask->anchor_x
                                           : mask->width / 2;
  mask->anchor_y = settings->anchor_y >= 0 ? settings->anchor_y
                   : is_line               ? mask->anchor_y
                                           : mask->height / 2;
  if (mask->anchor_x >= mask->width || mask->anchor_y >= mask->height)
    return SCINT_FAIL(error, SETTINGS,
                      "The anchor (%d, %d) is outside the %d x %d mask. Keep anchor-x below %d and "
                      "anchor-y below %d.",
                      mask->anchor_x, mask->anchor_y, mask->width, mask->height, mask->width,
                      mask->height);
  return true;
}

static ScintMask *add_mask(GPtrArray *masks) {
  g_ptr_array_add(masks, g_new0(ScintMask, 1));
  return masks->pdata[masks->len - 1];
}

static bool parse_turns(GPtrArray *masks, const char *typed, GError **error) {
  g_autofree char *text = g_utf8_make_valid(typed, -1);
  g_auto(GStrv) parts = g_strsplit(text, ";", SCINT_MAX_TURNS + 2);
  for (int i = 0; parts[i]; i++) {
    if (!*g_strstrip(parts[i]) && i > 0 && !parts[i + 1])
      break;
    if (i == SCINT_MAX_TURNS)
      return SCINT_FAIL(error, SETTINGS, "There are more than %d masks. Use fewer.",
                        SCINT_MAX_TURNS);
    if (!parse_text(add_mask(masks), parts[i], error)) {
      if (parts[1])
        g_prefix_error(error, "Mask %d: ", i + 1);
      return false;
    }
  }
  if (masks->len > 2 && !strpbrk(text, ",\r\n") &&
      ((ScintMask *)masks->pdata[0])->width == (int)masks->len)
    return SCINT_FAIL(
        error, SETTINGS,
        "The semicolons could separate rows or masks. Put commas between rows, " MASK_EXAMPLE
        ", and end a mask of one row with a comma.");
  return true;
}

static bool make_masks(GPtrArray *masks, const ScintMaskSettings *settings, GError **error) {
  if (settings->text && settings->location)
    return SCINT_FAIL(error, SETTINGS, "Both mask and mask-location are set. Keep one.");
  if (settings->text)
    return parse_turns(masks, settings->text, error);
  if (settings->location)
    return load_bitmap(add_mask(masks), settings->location, error);
  (settings->shape == SCINT_SHAPE_LINE ? draw_line : draw_shape)(add_mask(masks), settings);
  return true;
}

GPtrArray *scint_masks_new(const ScintMaskSettings *settings, GError **error) {
  g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
  if (!make_masks(masks, settings, error))
    return NULL;
  for (guint i = 0; i < masks->len; i++)
    if (!place_anchor(masks->pdata[i], settings, error))
      return NULL;
  return g_steal_pointer(&masks);
}

int scint_mask_absorb_iterations(ScintMask *mask, int iterations) {
  for (int y = 0; y < mask->height; y++)
    if (memchr(mask->set[y], false, mask->width))
      return iterations;
  int passes = 1; /* the fewest that share the iterations equally, within the largest mask */
  while (iterations % passes ||
         (MAX(mask->width, mask->height) - 1) * (iterations / passes) >= SCINT_MAX_MASK)
    passes++;
  const int factor = iterations / passes;
  mask->width = (mask->width - 1) * factor + 1;
  mask->height = (mask->height - 1) * factor + 1;
  mask->anchor_x *= factor;
  mask->anchor_y *= factor;
  for (int y = 0; y < mask->height; y++)
    memset(mask->set[y], true, mask->width);
  return passes;
}

void scint_mask_reflect(ScintMask *mask) {
  g_autofree ScintMask *original = g_memdup2(mask, sizeof *mask);
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      mask->set[y][x] = original->set[mask->height - 1 - y][mask->width - 1 - x];
  mask->anchor_x = mask->width - 1 - mask->anchor_x;
  mask->anchor_y = mask->height - 1 - mask->anchor_y;
}
