#include "core/digits.h"

char *scint_put_long(char *at, uint64_t value) {
  uint32_t groups[5];
  int count = 0;
  for (; value >= 10000; value /= 10000)
    groups[count++] = (uint32_t)(value % 10000);
  at = scint_put_four(at, (uint32_t)value, false);
  while (count > 0)
    at = scint_put_four(at, groups[--count], true);
  return at;
}

char *scint_put_float(char *at, float value) {
  const double size = fabsf(value);
  if (!isfinite(value))
    return SCINT_PUT(at, "null");
  if (size < 1e9 && value == (float)(int)value)
    return scint_put_integer(at, (int)value);
  if (size >= 1e9 || size < 1e-4)
    return at + strlen(g_ascii_formatd(at, SCINT_MAX_NUMBER, "%.9g", value));

  uint64_t unit = 10; /* such that there are nine digits */
  while (size * (double)unit < 1e8)
    unit *= 10;
  const uint64_t scaled = (uint64_t)(size * (double)unit + 0.5);
  char *point = scint_put_unsigned(value < 0 ? SCINT_PUT(at, "-") : at, scaled / unit);
  at = scint_put_unsigned(point, unit + scaled % unit); /* its leading 1 makes way for the point */
  *point = '.';
  while (at[-1] == '0' && at > point + 2)
    at--;
  return at;
}
