/* What a frame of a scan shows. */
#pragma once

#include <stdint.h>

typedef enum { SCINT_PROJECTION, SCINT_FLAT, SCINT_DARK } ScintRole;

/* What is known of a frame before its job. Unknown numbers are -1 or NaN. */
typedef struct {
  ScintRole role;
  double degrees;
  int64_t index;  /* among its scan's projections */
  int64_t offset; /* among a source's frames, dropped ones included */
  double seconds;
} ScintArrival;
