/* Point maths of local peaks. Multiplying by `sign` turns minima into maxima. */
#pragma once

#include "core/forest.h"
#include "core/range_math.h"
#include "core/rank_math.h"

/* From the edge of a peak's window to the ring that measures its background. */
#define SCINT_RING_GAP 3

typedef struct ScintPeakSearch {
  int distance, border;
  float sign, invalid;
  float threshold, threshold_rel; /* each may be SCINT_UNSET */
  double sigma;
  bool merges;
  uint32_t max_points;
  ScintMeasurement range; /* only if it has a selection */
  ScintImage extremes;    /* of the window around each pixel */
  ScintForest forest;     /* of the candidates */
  uint32_t *kept;         /* laid out as the forest's bits */
} ScintPeakSearch;

/* What sign * value must exceed. The ring's test alone implies the default, which is the frame's
 * lowest value. */
SCINT_INLINE float scint_peak_floor(const ScintPeakSearch *search) {
  float floor = scint_is_set(search->threshold) ? search->sign * search->threshold : -INFINITY;
  if (!search->range.selection)
    return floor;
  const float low = scint_statistic(&search->range, SCINT_STAT_MIN),
              high = scint_statistic(&search->range, SCINT_STAT_MAX);
  if (!scint_is_set(search->threshold))
    floor = search->sign > 0 ? low : -high;
  if (scint_is_set(search->threshold_rel))
    floor = fmaxf(floor, search->sign > 0 ? search->threshold_rel * high
                                          : search->threshold_rel * (high - low) - high);
  return low == high ? INFINITY : floor;
}

/* NaN for what is no measurement. Positive where the pixel lies below the peak. */
SCINT_INLINE float scint_drop_to(const ScintPeakSearch *search, const ScintImage *image,
                                 ScintSample sample, float peak, int x, int y) {
  const bool inside = (unsigned)x < (unsigned)image->width && (unsigned)y < (unsigned)image->height;
  const float value =
      scint_load_sample(scint_image_row(image, inside ? y : 0), sample, inside ? x : 0);
  return inside && scint_is_valid(value, search->invalid) ? search->sign * (peak - value) : NAN;
}

typedef struct {
  int count;
  double sum, squares; /* of the drops */
} ScintRing;

/* Gives up, with a count of 0, once more than `tolerated` pixels are as high as the peak. */
SCINT_INLINE ScintRing scint_ring_around(const ScintPeakSearch *search, const ScintImage *image,
                                         ScintSample sample, int x, int y, int tolerated) {
  const float peak = scint_load_sample(scint_image_row(image, y), sample, x);
  const int radius = search->distance + SCINT_RING_GAP;
  ScintRing ring = {0, 0, 0};
  int sum = 0; /* integers are exact, and a small GPU is slow with doubles */
  int64_t squares = 0;
  for (int t = -radius; t < radius && tolerated >= 0; t++) {
    const float drops[4] = {scint_drop_to(search, image, sample, peak, x + t, y - radius),
                            scint_drop_to(search, image, sample, peak, x + radius, y + t),
                            scint_drop_to(search, image, sample, peak, x - t, y + radius),
                            scint_drop_to(search, image, sample, peak, x - radius, y - t)};
    for (int i = 0; i < 4; i++) {
      const float drop = drops[i] == drops[i] ? drops[i] : 0;
      ring.count += drops[i] == drops[i];
      tolerated -= drops[i] <= 0;
      if (scint_sample_is_float(sample)) {
        ring.sum += drop;
        ring.squares += (double)drop * drop;
      } else {
        sum += (int)drop;
        squares += (int64_t)(int)drop * (int)drop;
      }
    }
  }
  ring.count = tolerated >= 0 ? ring.count : 0;
  ring.sum += sum;
  ring.squares += (double)squares;
  return ring;
}

/* mean > sigma * deviation, rearranged so that nothing cancels. By Cantelli's inequality it fails
 * if 1 / (1 + sigma^2) of the ring is as high as the peak. */
SCINT_INLINE bool scint_stands_out(const ScintPeakSearch *search, const ScintImage *image,
                                   ScintSample sample, int x, int y, int tolerated) {
  const ScintRing ring = scint_ring_around(search, image, sample, x, y, tolerated);
  const double variances = search->sigma * search->sigma,
               least = scint_sample_is_float(sample) ? 0 : search->sigma;
  return ring.count > 0 && ring.sum > least * ring.count &&
         ring.sum * ring.sum * (1 + variances) > variances * ring.count * ring.squares;
}

/* The candidates among a word's pixels that equal the extreme of their window. */
SCINT_INLINE uint32_t scint_candidates(const ScintPeakSearch *search, const ScintImage *image,
                                       ScintSample sample, int column, int y, uint32_t summits) {
  const int border = search->border, left = 32 * column;
  summits &= scint_first_bits(image->width - border - left) & ~scint_first_bits(border - left);
  if (!summits || y < border || y >= image->height - border)
    return 0;
  const float floor = scint_peak_floor(search), sigma = (float)search->sigma;
  const int tolerated =
      (int)(8.01f * (float)(search->distance + SCINT_RING_GAP) / (1 + sigma * sigma));
  for (uint32_t rest = summits; rest; rest &= rest - 1) {
    const int x = left + scint_lowest_bit(rest);
    const float value = scint_load_sample(scint_image_row(image, y), sample, x);
    if (!(scint_is_valid(value, search->invalid) && search->sign * value > floor &&
          (sigma == 0 || scint_stands_out(search, image, sample, x, y, tolerated))))
      summits ^= rest & -rest;
  }
  return summits;
}

/* A word's candidates, or with merging the first of each plateau. */
SCINT_INLINE uint32_t scint_contenders(const ScintPeakSearch *search, int column, int y) {
  uint32_t contenders = 0;
  SCINT_FOR_EACH_RUN (&search->forest, column, y)
    contenders |= !search->merges                            ? run.bits
                  : scint_is_root(&search->forest, run.node) ? run.bits & -run.bits
                                                             : 0;
  return contenders;
}

/* Whether row y of a map has a bit too near column x. Candidates that near are equal, so raster
 * order decides between them. */
SCINT_INLINE bool scint_is_crowded(const ScintPeakSearch *search, const volatile uint32_t *map,
                                   int x, int y) {
  const int words = search->forest.words, first = scint_max(x - search->distance + 1, 0),
            end = x + search->distance;
  uint32_t near = 0;
  for (int column = first / 32; column < scint_min(scint_div_up(end, 32), words); column++)
    near |= map[y * words + column] & scint_first_bits(end - 32 * column) &
            ~scint_first_bits(first - 32 * column);
  return near;
}

/* Keeps a row's contenders apart, from the left. `free_from` is the first x that is far enough. */
SCINT_INLINE uint32_t scint_space_word(const ScintPeakSearch *search, int column, uint32_t word,
                                       int *free_from) {
  uint32_t kept = 0;
  while ((word &= ~scint_first_bits(*free_from - 32 * column))) {
    kept |= word & -word;
    *free_from = 32 * column + scint_lowest_bit(word) + search->distance;
  }
  return kept;
}

/* Adding 0 makes the two zeros one. */
SCINT_INLINE ScintRanked scint_rank_peak(const ScintPeakSearch *search, int x, int y) {
  const float height = search->sign * scint_image_at(&search->extremes, x, y) + 0;
  const ScintRanked ranked = {{~scint_key_of(height, SCINT_F32), (uint32_t)y, (uint32_t)x}};
  return ranked;
}

/* With no ring to measure, the intensity is 0 and the centroid is the pixel. */
SCINT_INLINE ScintPeak scint_peak_record(const ScintPeakSearch *search, const ScintImage *image,
                                         ScintSample sample, const ScintRanked *ranked) {
  const int x = (int)ranked->words[2], y = (int)ranked->words[1],
            reach = search->distance + SCINT_RING_GAP - 1;
  ScintPeak peak = {x,        y,        scint_load_sample(scint_image_row(image, y), sample, x),
                    (float)x, (float)y, 0};
  const ScintRing ring = scint_ring_around(search, image, sample, x, y, G_MAXINT);
  if (ring.count == 0)
    return peak;
  const float height = (float)(ring.sum / ring.count);
  double intensity = 0, weight = 0, moment_x = 0, moment_y = 0;
  for (int dy = -reach; dy <= reach; dy++) {
    float row_sum = 0, row_weight = 0, row_moment = 0;
    for (int dx = -reach; dx <= reach; dx++) {
      const float excess =
          height - scint_drop_to(search, image, sample, peak.value, x + dx, y + dy);
      row_sum += excess == excess ? excess : 0;
      row_weight += excess > 0 ? excess : 0;
      row_moment += excess > 0 ? excess * (float)dx : 0;
    }
    intensity += row_sum;
    weight += row_weight;
    moment_x += row_moment;
    moment_y += (double)row_weight * dy;
  }
  peak.intensity = (float)intensity;
  if (weight > 0 && weight + fabs(moment_x) < INFINITY) {
    peak.cx = (float)(x + moment_x / weight);
    peak.cy = (float)(y + moment_y / weight);
  }
  return peak;
}
