/* Numbers as text, the same in every locale. They are written by hand: printf takes ten times as
 * long over a frame's results as the GPU takes to find them. Each function returns the end of its
 * text, and may spoil up to SCINT_MAX_NUMBER bytes. What is not finite is written as `null`. */
#pragma once

#include "core/common.h"

#define SCINT_MAX_NUMBER 32

#define SCINT_PUT(at, literal)                                                                     \
  ((char *)memcpy(at, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

/* The four digits of a number below 10,000, the first in the lowest byte. */
SCINT_INLINE uint32_t scint_four_digits(uint32_t value) {
  const uint32_t halves = value / 100 | value % 100 << 16, tens = halves * 103 >> 10 & 0x000f000f;
  return tens | (halves - 10 * tens) << 8;
}

SCINT_INLINE char *scint_put_four(char *at, uint32_t value, bool padded) {
  const uint32_t digits = scint_four_digits(value);
  const int zeros = padded ? 0 : __builtin_ctz(digits | 1 << 24) / 8;
  const uint32_t text = GUINT32_TO_LE((digits + 0x30303030) >> 8 * zeros);
  memcpy(at, &text, sizeof text);
  return at + 4 - zeros;
}

char *scint_put_long(char *at, uint64_t value);

SCINT_INLINE char *scint_put_unsigned(char *at, uint64_t value) {
  return value < 10000 ? scint_put_four(at, (uint32_t)value, false) : scint_put_long(at, value);
}

SCINT_INLINE char *scint_put_integer(char *at, int64_t value) {
  return scint_put_unsigned(value < 0 ? SCINT_PUT(at, "-") : at, (uint64_t)ABS(value));
}

/* Reads back as the same float. */
char *scint_put_float(char *at, float value);

/* With four decimals, or eight. */
SCINT_INLINE char *scint_put_fixed(char *at, double value, bool eight) {
  if (!(value >= 0 && value < 1e9))
    return scint_put_float(at, (float)value);
  const uint32_t unit = eight ? 100000000 : 10000;
  const uint64_t scaled = (uint64_t)(int64_t)(value * unit + 0.5);
  at = SCINT_PUT(scint_put_unsigned(at, scaled / unit), ".");
  if (eight)
    at = scint_put_four(at, (uint32_t)(scaled % unit / 10000), true);
  return scint_put_four(at, (uint32_t)(scaled % 10000), true);
}
