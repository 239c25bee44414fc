/* Finding the range of values that a frame uses. The order statistics are exact: each pass over the
 * frame counts one more byte of an order-preserving key. */
#pragma once

#include "core/image.h"
#include "core/records.h"

typedef enum {
  SCINT_RANGE_FOR_DISPLAY,  /* follows the stream gently */
  SCINT_RANGE_FOR_DETECTION /* from this frame alone, and well above its noise */
} ScintRangePurpose;

typedef struct {
  ScintRangePurpose purpose;
  float low, high; /* SCINT_UNSET: measured */
  float invalid;
} ScintRangeRule;

enum {
  SCINT_STAT_MIN,
  SCINT_STAT_LOW,
  SCINT_STAT_HIGH,
  SCINT_STAT_MAX,
  SCINT_STAT_STEP, /* the median absolute difference of horizontal neighbours */
  SCINT_STATS
};

typedef struct {
  uint32_t prefix[SCINT_STATS]; /* the bytes of each statistic's key that are known */
  uint32_t rank[SCINT_STATS];   /* its place among the keys with that prefix */
  uint32_t population[SCINT_STATS];
  uint32_t counts[SCINT_STATS][256]; /* zero between passes */
} ScintSelection;

typedef struct ScintMeasurement {
  ScintImage image;
  ScintRangeRule rule;
  bool restart; /* forget the range of earlier frames */
  ScintSelection *selection;
  ScintResultsHeader *range;
} ScintMeasurement;

SCINT_INLINE int scint_key_bytes(ScintSample sample) {
  return scint_min(scint_sample_size(sample), 4);
}

SCINT_INLINE uint32_t scint_key_of(float value, ScintSample sample) {
  if (!scint_sample_is_float(sample))
    return (uint32_t)value;
  const uint32_t bits = scint_float_bits(value);
  return bits >> 31 ? ~bits : bits | 0x80000000u;
}

SCINT_INLINE float scint_key_value(uint32_t key, ScintSample sample) {
  if (!scint_sample_is_float(sample))
    return (float)key;
  return scint_bits_float(key >> 31 ? key & 0x7fffffffu : ~key);
}

/* In the first pass the four statistics of the values share one histogram. */
SCINT_INLINE int scint_histogram_of(int stat, int pass) {
  return pass == 0 && stat != SCINT_STAT_STEP ? (int)SCINT_STAT_MIN : stat;
}

/* Whether `stat`'s own histogram is needed in this pass. */
SCINT_INLINE bool scint_is_counted(const ScintRangeRule *rule, int stat, int pass) {
  return stat == SCINT_STAT_STEP ? rule->purpose == SCINT_RANGE_FOR_DETECTION
                                 : scint_histogram_of(stat, pass) == stat;
}

/* The bin of `stat`'s histogram in which a pixel counts, or -1. `next` is its right neighbour, and
 * NaN if there is none. */
SCINT_INLINE int scint_selection_bin(const ScintRangeRule *rule, ScintSample sample, int pass,
                                     int stat, uint32_t prefix, float value, float next) {
  if (!scint_is_valid(value, rule->invalid))
    return -1;
  if (stat == SCINT_STAT_STEP) {
    if (!scint_is_valid(next, rule->invalid))
      return -1;
    value = fabsf(next - value);
  }
  const uint32_t head = scint_key_of(value, sample) >> 8 * (scint_key_bytes(sample) - 1 - pass);
  return pass == 0 || head >> 8 == prefix ? (int)(head & 255) : -1;
}

/* Learns one more byte of a statistic from its histogram. */
SCINT_INLINE void scint_selection_narrow(ScintSelection *selection, const uint32_t *counts,
                                         int stat, int pass) {
  uint32_t rank = selection->rank[stat];
  if (pass == 0) {
    uint32_t population = 0;
    for (int bin = 0; bin < 256; bin++)
      population += counts[bin];
    const uint32_t last = population ? population - 1 : 0, tail = (last + 500) / 1000;
    rank = stat == SCINT_STAT_MIN    ? 0
           : stat == SCINT_STAT_LOW  ? tail
           : stat == SCINT_STAT_HIGH ? last - tail
           : stat == SCINT_STAT_MAX  ? last
                                     : last / 2;
    selection->population[stat] = population;
    selection->prefix[stat] = 0;
  }
  /* No early exit, so that a GPU thread can have all its loads in flight. */
  uint32_t bin = 0, below = 0, total = 0;
  for (int i = 0; i < 255; i++) {
    total += counts[i];
    bin += total <= rank;
    below = total <= rank ? total : below;
  }
  selection->rank[stat] = rank - below;
  selection->prefix[stat] = selection->prefix[stat] << 8 | bin;
}

SCINT_INLINE float scint_statistic(const ScintMeasurement *measurement, int stat) {
  const ScintSelection *selection = measurement->selection;
  return selection->population[stat]
             ? scint_key_value(selection->prefix[stat], measurement->image.sample)
             : 0;
}

/* Turns the finished statistics into the range. */
SCINT_INLINE void scint_range_update(const ScintMeasurement *measurement) {
  const ScintRangeRule *rule = &measurement->rule;
  ScintResultsHeader *range = measurement->range;
  float low = scint_statistic(measurement, SCINT_STAT_LOW);
  float high = scint_statistic(measurement, SCINT_STAT_HIGH);
  if (low == high) {
    low = scint_statistic(measurement, SCINT_STAT_MIN);
    high = scint_statistic(measurement, SCINT_STAT_MAX);
  }
  if (rule->purpose == SCINT_RANGE_FOR_DETECTION) {
    const float noise = 1.05f * scint_statistic(measurement, SCINT_STAT_STEP);
    const float margin = fmaxf(64 * noise - (high - low), 0) / 2;
    low -= margin;
    high += margin;
  }
  /* A measured end stays on its own side of a set one. */
  const float span = high - low;
  if (scint_is_set(rule->low)) {
    low = rule->low;
    high = high > low ? high : low + span;
  } else if (scint_is_set(rule->high)) {
    high = rule->high;
    low = low < high ? low : high - span;
  }
  if (rule->purpose == SCINT_RANGE_FOR_DISPLAY && !measurement->restart) {
    /* Small changes are eased in, against flicker; a new scene is shown at once. */
    const float change = fmaxf(fabsf(low - range->low), fabsf(high - range->high));
    if (change < 0.75f * fmaxf(high - low, range->high - range->low)) {
      low = range->low + (low - range->low) / 8;
      high = range->high + (high - range->high) / 8;
    }
  }
  range->low = low;
  range->high = high;
}
