#include "core/fusion.h"

int scint_fusion_radius(const ScintMask *mask) {
  const int across = MAX(mask->anchor_x, mask->width - 1 - mask->anchor_x);
  const int down = MAX(mask->anchor_y, mask->height - 1 - mask->anchor_y);
  const int radius = MAX(MAX(across, down), 1);
  return radius <= SCINT_MAX_FUSED_RADIUS ? radius : 0;
}

uint32_t scint_fusion_taps(const ScintMask *mask, int radius) {
  uint32_t taps = 0;
  for (int y = 0; y < mask->height; y++)
    for (int x = 0; x < mask->width; x++)
      taps |= (uint32_t)mask->set[y][x]
              << ((y - mask->anchor_y + radius) * (2 * radius + 1) + x - mask->anchor_x + radius);
  return taps;
}
