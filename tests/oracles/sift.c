#include "tests/oracles/oracles.h"

typedef struct {
  const SiftCase *sift;
  Grid *levels[16];
  int octave;
} Octave;

static int mirrored(int i, int size) {
  const int folded = abs(i) % MAX(2 * size - 2, 1);
  return folded < size ? folded : 2 * size - 2 - folded;
}

static Grid *blur_and_transpose(const Grid *image, double sigma) {
  const int radius = ((int)rint(8 * sigma + 1) | 1) / 2;
  g_autofree double *weights = g_new(double, radius + 1);
  double total = 0;
  for (int k = -radius; k <= radius; k++)
    total += weights[abs(k)] = exp(-k * k / (2 * sigma * sigma));
  Grid *out = grid_new(image->height, image->width);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      for (int k = -radius; k <= radius; k++)
        AT(out, y, x) += weights[abs(k)] / total * AT(image, mirrored(x + k, image->width), y);
  return out;
}

static Grid *blur(const Grid *image, double sigma) {
  g_autoptr(Grid) half_done = blur_and_transpose(image, sigma);
  return blur_and_transpose(half_done, sigma);
}

static Grid *double_and_transpose(const Grid *image, double shift) {
  Grid *out = grid_new(image->height, 2 * image->width);
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < 2 * image->width; x++) {
      const double q = CLAMP(x / 2.0 - shift, 0, image->width - 1), t = q - floor(q);
      AT(out, y, x) = (1 - t) * AT(image, (int)q, y) + t * AT(image, (int)ceil(q), y);
    }
  return out;
}

static Grid *base_image(const Grid *image, const SiftCase *sift) {
  if (g_str_equal(sift->upscale, "none"))
    return blur(image, sqrt(fmax(sift->sigma * sift->sigma - 0.25, 0.01)));
  const double shift = g_str_equal(sift->upscale, "legacy") ? 0.25 : 0;
  g_autoptr(Grid) wide = double_and_transpose(image, shift);
  g_autoptr(Grid) doubled = double_and_transpose(wide, shift);
  return blur(doubled, sqrt(fmax(sift->sigma * sift->sigma - 1, 0.01)));
}

/* The difference of Gaussians at p + i * (axis a) + j * (axis b); the axes are x, y and layer. */
static double dog(const Octave *octave, const int p[3], int a, int i, int b, int j) {
  int q[3] = {p[0], p[1], p[2]};
  q[a] += i;
  q[b] += j;
  return AT(octave->levels[q[2] + 1], q[0], q[1]) - AT(octave->levels[q[2]], q[0], q[1]);
}

static bool is_candidate(const Octave *octave, const int p[3]) {
  const double value = dog(octave, p, 0, 0, 0, 0);
  if (fabs(value) <= floor(0.5 * 255 * octave->sift->contrast / octave->sift->layers))
    return false;
  for (int n = 0; n < 27; n++) {
    const int q[3] = {p[0] + n % 3 - 1, p[1] + n / 3 % 3 - 1, p[2] + n / 9 - 1};
    const double other = dog(octave, q, 0, 0, 0, 0);
    if (n != 13 && (value > 0 ? other >= value : other <= value))
      return false;
  }
  return true;
}

/* The determinant, with one column replaced unless `column` is -1. */
static double determinant(double h[3][3], int column, const double replacement[3]) {
  double sum = 0, m[3][3];
  for (int n = 0; n < 9; n++)
    m[n / 3][n % 3] = n % 3 == column ? replacement[n / 3] : h[n / 3][n % 3];
  for (int c = 0; c < 3; c++)
    sum +=
        m[0][c] * (m[1][(c + 1) % 3] * m[2][(c + 2) % 3] - m[1][(c + 2) % 3] * m[2][(c + 1) % 3]);
  return sum;
}

static void derivatives(const Octave *o, const int p[3], double g[3], double h[3][3]) {
  for (int a = 0; a < 3; a++) {
    g[a] = (dog(o, p, a, 1, 0, 0) - dog(o, p, a, -1, 0, 0)) / 2 / 255;
    for (int b = 0; b < 3; b++)
      h[a][b] =
          a == b
              ? (dog(o, p, a, 1, 0, 0) + dog(o, p, a, -1, 0, 0) - 2 * dog(o, p, 0, 0, 0, 0)) / 255
              : (dog(o, p, a, 1, b, 1) - dog(o, p, a, 1, b, -1) - dog(o, p, a, -1, b, 1) +
                 dog(o, p, a, -1, b, -1)) /
                    4 / 255;
  }
}

static bool refine(const Octave *octave, int p[3], double row[7]) {
  const SiftCase *sift = octave->sift;
  const int first[3] = {5, 5, 1};
  const int last[3] = {octave->levels[0]->width - 6, octave->levels[0]->height - 6, sift->layers};
  for (int solve = 0; solve < 5; solve++) {
    double g[3], h[3][3], d[3];
    derivatives(octave, p, g, h);
    const double whole = determinant(h, -1, g);
    for (int a = 0; a < 3; a++)
      d[a] = whole == 0 ? 0 : -determinant(h, a, g) / whole;
    if (fabs(d[0]) < 0.5 && fabs(d[1]) < 0.5 && fabs(d[2]) < 0.5) {
      const double trace = h[0][0] + h[1][1], det = h[0][0] * h[1][1] - h[0][1] * h[0][1];
      row[0] = ldexp(p[0] + d[0], octave->octave);
      row[1] = ldexp(p[1] + d[1], octave->octave);
      row[2] = ldexp(2 * sift->sigma * exp2((p[2] + d[2]) / sift->layers), octave->octave);
      row[4] =
          fabs(dog(octave, p, 0, 0, 0, 0) / 255 + (g[0] * d[0] + g[1] * d[1] + g[2] * d[2]) / 2);
      row[5] = octave->octave;
      row[6] = p[2];
      return row[4] * sift->layers >= sift->contrast && det > 0 &&
             trace * trace * sift->edge < pow(sift->edge + 1, 2) * det;
    }
    for (int a = 0; a < 3; a++) {
      if (p[a] + rint(d[a]) < first[a] || p[a] + rint(d[a]) > last[a])
        return false;
      p[a] += (int)rint(d[a]);
    }
  }
  return false;
}

static void search_octave(const Octave *octave, GArray *rows) {
  const Grid *base = octave->levels[0];
  g_autoptr(Grid) seen = grid_new(base->width, base->height * (octave->sift->layers + 1));
  for (int l = 1; l <= octave->sift->layers; l++)
    for (int y = 5; y < base->height - 5; y++)
      for (int x = 5; x < base->width - 5; x++) {
        int p[3] = {x, y, l};
        double row[7] = {[3] = -1};
        if (is_candidate(octave, p) && refine(octave, p, row) &&
            AT(seen, p[0], p[2] * base->height + p[1])++ == 0)
          g_array_append_vals(rows, row, 7);
      }
}

Grid *oracle_sift(const Grid *image, const SiftCase *sift) {
  const int n = sift->layers;
  g_assert_true(n >= 1 && n <= 8);
  g_autoptr(GArray) rows = g_array_sized_new(false, false, sizeof(double), 7);
  Octave octave = {sift, {base_image(image, sift)}, g_str_equal(sift->upscale, "none") ? 0 : -1};
  for (; MIN(octave.levels[0]->width, octave.levels[0]->height) > 10; octave.octave++) {
    for (int l = 1; l <= n + 2; l++)
      octave.levels[l] =
          blur(octave.levels[l - 1], sift->sigma * exp2((l - 1.0) / n) * sqrt(exp2(2.0 / n) - 1));
    search_octave(&octave, rows);
    Grid *next = grid_new(octave.levels[0]->width / 2, octave.levels[0]->height / 2);
    for (int y = 0; y < next->height; y++)
      for (int x = 0; x < next->width; x++)
        AT(next, x, y) = AT(octave.levels[n], 2L * x, 2 * y);
    for (int l = 0; l <= n + 2; l++)
      g_free(octave.levels[l]);
    octave.levels[0] = next;
  }
  g_free(octave.levels[0]);
  Grid *keypoints = grid_new(7, (int)rows->len / 7);
  memcpy(keypoints->values, rows->data, rows->len * sizeof(double));
  return keypoints;
}
