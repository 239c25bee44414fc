#include "tests/oracles/oracles.h"

Grid *oracle_mask(const char *shape, int width, int height) {
  Grid *mask = grid_new(width, height);
  const int a = height / 2, b = width / 2;
  for (int i = 0; i < height; i++)
    for (int j = 0; j < width; j++) {
      if (g_str_equal(shape, "rect"))
        AT(mask, j, i) = 1;
      else if (g_str_equal(shape, "cross"))
        AT(mask, j, i) = i == a || j == b;
      else if (height == 1)
        AT(mask, j, i) = j == b;
      else
        AT(mask, j, i) = abs(j - b) <= rint(b * sqrt(1 - pow((i - a) / (double)a, 2)));
    }
  return mask;
}

Grid *oracle_line(int length, double degrees) {
  Grid *mask = grid_new(length | 1, length | 1);
  const double c = cos(degrees * G_PI / 180), s = sin(degrees * G_PI / 180),
               m = fmax(fabs(c), fabs(s));
  const int n = (int)fmax(1, rint(length * m));
  for (int t = -(n / 2); t < n - n / 2; t++)
    AT(mask, length / 2 + lrint(t * c / m), length / 2 - lrint(t * s / m)) = 1;
  return mask;
}

static double extreme_at(const Grid *image, const MorphCase *morph, bool dilate, int x, int y) {
  const int sign = dilate && morph->reflect ? -1 : 1;
  double best = dilate ? morph->lowest : morph->highest;
  for (int i = 0; i < morph->mask->height; i++)
    for (int j = 0; j < morph->mask->width; j++) {
      const int u = x + sign * (j - morph->anchor_x), v = y + sign * (i - morph->anchor_y);
      if (AT(morph->mask, j, i) != 0 && grid_holds(image, u, v) &&
          (dilate ? AT(image, u, v) > best : AT(image, u, v) < best))
        best = AT(image, u, v);
    }
  return best;
}

static Grid *extreme(const Grid *image, const MorphCase *morph, bool dilate) {
  Grid *out = grid_new(image->width, image->height);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      AT(out, x, y) = extreme_at(image, morph, dilate, x, y);
  if (morph->repeats == 0)
    return out;
  g_autoptr(Grid) once = out;
  MorphCase rest = *morph;
  rest.repeats--;
  return extreme(once, &rest, dilate);
}

static Grid *minus(const Grid *a, const Grid *b, double lowest) {
  Grid *out = grid_new(a->width, a->height);
  for (size_t i = 0; i < grid_count(a); i++) {
    const double difference = a->values[i] - b->values[i];
    out->values[i] = difference < lowest ? lowest : difference;
  }
  return out;
}

Grid *oracle_morph(const Grid *image, const MorphCase *morph) {
  const char *op = morph->op;
  const bool dilate_first =
      g_str_equal(op, "dilate") || g_str_equal(op, "close") || g_str_equal(op, "blackhat");
  g_autoptr(Grid) first = extreme(image, morph, dilate_first);
  if (g_str_equal(op, "erode") || g_str_equal(op, "dilate"))
    return g_steal_pointer(&first);
  g_autoptr(Grid) second =
      extreme(g_str_equal(op, "gradient") ? image : first, morph, !dilate_first);
  if (g_str_equal(op, "gradient"))
    return minus(second, first, morph->lowest);
  if (g_str_equal(op, "tophat"))
    return minus(image, second, morph->lowest);
  if (g_str_equal(op, "blackhat"))
    return minus(second, image, morph->lowest);
  return g_steal_pointer(&second);
}
