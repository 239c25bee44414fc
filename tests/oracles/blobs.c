/* Connected components, and the peaks that are merged by them. */
#include "tests/oracles/oracles.h"

/* Clears the component of a pixel, and gives its row. */
static void take_component(Grid *mask, int x, int y, int connectivity, double row[7]) {
  g_autofree int *stack = g_new(int, grid_count(mask));
  int left = x, right = x, bottom = y, count = 0;
  double area = 0, sum_x = 0, sum_y = 0;
  stack[count++] = y * mask->width + x;
  AT(mask, x, y) = 0;
  while (count > 0) {
    const int at = stack[--count], u = at % mask->width, v = at / mask->width;
    left = MIN(left, u);
    right = MAX(right, u);
    bottom = MAX(bottom, v);
    area++;
    sum_x += u;
    sum_y += v;
    for (int n = 0; n < 9; n++) {
      const int p = u + n % 3 - 1, q = v + n / 3 - 1;
      if ((connectivity == 8 || n % 2) && grid_holds(mask, p, q) && fabs(AT(mask, p, q)) > 0) {
        AT(mask, p, q) = 0;
        stack[count++] = q * mask->width + p;
      }
    }
  }
  memcpy(row,
         (double[]){left, y, right - left + 1, bottom - y + 1, area, sum_x / area, sum_y / area},
         7 * sizeof *row);
}

Grid *oracle_blobs(const Grid *mask, int connectivity) {
  g_autoptr(Grid) rest = grid_copy(mask);
  Grid *rows = grid_new(7, (int)grid_count(mask));
  rows->height = 0;
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      if (fabs(AT(rest, x, y)) > 0)
        take_component(rest, x, y, connectivity, &AT(rows, 0, rows->height++));
  return rows;
}

static double height_at(const Grid *image, const PeaksCase *peaks, int x, int y) {
  if (!grid_holds(image, x, y) || !isfinite(AT(image, x, y)) || AT(image, x, y) == peaks->invalid)
    return NAN;
  return peaks->minima ? -AT(image, x, y) : AT(image, x, y);
}

/* The mean of the ring's pixels, less `centre` and raised to a power. */
static double ring_moment(const Grid *image, const PeaksCase *peaks, int x, int y, double centre,
                          int power) {
  const int radius = peaks->distance + 3;
  double sum = 0, count = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx += abs(dy) == radius ? 1 : 2 * radius)
      if (!isnan(height_at(image, peaks, x + dx, y + dy))) {
        sum += pow(height_at(image, peaks, x + dx, y + dy) - centre, power);
        count++;
      }
  return sum / count;
}

static bool is_peak(const Grid *image, const PeaksCase *peaks, int x, int y, double floor) {
  const double height = height_at(image, peaks, x, y);
  if (!(height > floor) || MIN(x, y) < peaks->border ||
      MIN(image->width - x, image->height - y) <= peaks->border)
    return false;
  for (int dy = -peaks->distance; dy <= peaks->distance; dy++)
    for (int dx = -peaks->distance; dx <= peaks->distance; dx++)
      if (height_at(image, peaks, x + dx, y + dy) > height)
        return false;
  const double mean = ring_moment(image, peaks, x, y, 0, 1),
               deviation = sqrt(ring_moment(image, peaks, x, y, mean, 2));
  return peaks->sigma == 0 ||
         height - mean > peaks->sigma * fmax(deviation, peaks->is_integer) * (1 + 1e-12);
}

static void measure(const Grid *image, const PeaksCase *peaks, int x, int y, double row[6]) {
  const double mean = ring_moment(image, peaks, x, y, 0, 1);
  const int reach = peaks->distance + 2;
  double intensity = 0, weight = 0, sum_x = 0, sum_y = 0;
  for (int v = y - reach; v <= y + reach; v++)
    for (int u = x - reach; u <= x + reach; u++) {
      const double excess = height_at(image, peaks, u, v) - mean;
      intensity += isnan(excess) ? 0 : excess;
      weight += fmax(excess, 0);
      sum_x += fmax(excess, 0) * u;
      sum_y += fmax(excess, 0) * v;
    }
  memcpy(row,
         (double[]){x, y, AT(image, x, y), weight ? sum_x / weight : x, weight ? sum_y / weight : y,
                    intensity},
         6 * sizeof *row);
}

Grid *oracle_peaks(const Grid *image, const PeaksCase *peaks) {
  const int width = image->width, pixels = (int)grid_count(image);
  double low = INFINITY, high = -INFINITY, unused[7];
  for (int i = 0; i < pixels; i++) {
    low = fmin(low, height_at(image, peaks, i % width, i / width));
    high = fmax(high, height_at(image, peaks, i % width, i / width));
  }
  const double floor = low == high               ? INFINITY
                       : isnan(peaks->threshold) ? low
                       : peaks->minima           ? -peaks->threshold
                                                 : peaks->threshold;
  g_autoptr(Grid) candidates = grid_new(width, image->height);
  for (int i = 0; i < pixels; i++)
    candidates->values[i] = is_peak(image, peaks, i % width, i / width, floor);

  g_autofree int *order = g_new(int, pixels);
  int count = 0;
  for (int i = 0; i < pixels; i++) {
    if (!candidates->values[i])
      continue;
    if (peaks->merge)
      take_component(candidates, i % width, i / width, 8, unused);
    int place = count++;
    for (; place > 0 &&
           (peaks->minima ? -1 : 1) * (image->values[i] - image->values[order[place - 1]]) > 0;
         place--)
      order[place] = order[place - 1];
    order[place] = i;
  }
  Grid *rows = grid_new(6, count);
  rows->height = 0;
  for (int i = 0; i < count; i++) {
    const int x = order[i] % width, y = order[i] / width;
    bool apart = true;
    for (int k = 0; k < rows->height; k++)
      apart &= fmax(fabs(AT(rows, 0, k) - x), fabs(AT(rows, 1, k) - y)) >= peaks->distance;
    if (apart)
      measure(image, peaks, x, y, &AT(rows, 0, rows->height++));
  }
  return rows;
}
