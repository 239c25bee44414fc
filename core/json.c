#include "core/json.h"

/* More than any one keypoint, or all that comes before them. */
#define MAX_ITEM 512

#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

/* Numbers are written by hand: printf takes ten times as long over a frame's keypoints as the GPU
 * takes to find them. */
static char *put_digits(char *at, uint64_t value, int at_least) {
  char digits[20];
  int count = 0;
  for (; value || count < at_least; value /= 10)
    digits[count++] = (char)('0' + value % 10);
  while (count > 0)
    *at++ = digits[--count];
  return at;
}

static char *put_integer(char *at, int value) {
  return put_digits(value < 0 ? PUT(at, "-") : at, (uint64_t)ABS((int64_t)value), 1);
}

static char *put_exact(char *at, float value) {
  if (!isfinite(value))
    return PUT(at, "null");
  return at + strlen(g_ascii_formatd(at, G_ASCII_DTOSTR_BUF_SIZE, "%.9g", value));
}

static inline char *put_fixed(char *at, float value, int decimals, uint64_t scale) {
  if (!(value >= 0 && value < 1e9f))
    return put_exact(at, value);
  const uint64_t scaled = (uint64_t)((double)value * (double)scale + 0.5);
  return put_digits(PUT(put_digits(at, scaled / scale, 1), "."), scaled % scale, decimals);
}

static char *put_range(char *at, const ScintResultsHeader *header) {
  at = put_exact(PUT(at, "["), header->low);
  return PUT(put_exact(PUT(at, ", "), header->high), "]");
}

static char *put_keypoint(char *at, const ScintKeypoint *point) {
  at = put_fixed(PUT(at, "{\"x\": "), point->x, 4, 10000);
  at = put_fixed(PUT(at, ", \"y\": "), point->y, 4, 10000);
  at = put_fixed(PUT(at, ", \"size\": "), point->size, 4, 10000);
  at = put_fixed(PUT(at, ", \"response\": "), point->response, 8, 100000000);
  at = put_integer(PUT(at, ", \"octave\": "), point->octave);
  at = put_integer(PUT(at, ", \"layer\": "), point->layer);
  return PUT(at, "}");
}

static void append_keypoints(GString *line, const ScintResultsHeader *header) {
  char item[MAX_ITEM];
  char *at = put_range(PUT(item, ", \"keypoints_range\": "), header);
  at = put_digits(PUT(at, ", \"keypoints_found\": "), header->found, 1);
  g_string_append_len(line, item, PUT(at, ", \"keypoints\": [") - item);
  for (uint32_t i = 0; i < header->count; i++) {
    at = put_keypoint(i ? PUT(item, ", ") : item, (const ScintKeypoint *)(header + 1) + i);
    g_string_append_len(line, item, at - item);
  }
  g_string_append_c(line, ']');
}

GString *scint_json_line(const ScintFrameResults *results) {
  const ScintResultsHeader *keypoints = results->keypoints;
  GString *line = g_string_sized_new(MAX_ITEM + (keypoints ? (size_t)keypoints->count * 104 : 0));
  char item[MAX_ITEM];
  char *at = PUT(put_digits(PUT(item, "{\"frame\": "), results->index, 1), ", \"pts\": ");
  at = results->has_pts ? put_digits(at, results->pts, 1) : PUT(at, "null");
  at = put_digits(PUT(at, ", \"width\": "), keypoints ? keypoints->width : results->width, 1);
  at = put_digits(PUT(at, ", \"height\": "), keypoints ? keypoints->height : results->height, 1);
  if (results->range)
    at = put_range(PUT(at, ", \"range\": "), results->range);
  g_string_append_len(line, item, at - item);
  if (keypoints)
    append_keypoints(line, keypoints);
  return g_string_append(line, "}\n");
}
