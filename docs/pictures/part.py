"""Writes a made-up part under uneven light, as 365 x 279 bytes."""

import math
import random
import sys

PITS = [(70, 60, 4.0), (255, 90, 2.5), (300, 215, 7.0), (150, 135, 1.0)]  # x, y, radius


def brightness(x: int, y: int) -> float:
    light = 210 - 0.45 * math.hypot(x - 90, y - 60)
    shade = sum(math.exp(-((math.hypot(x - u, y - v) / r) ** 4)) for u, v, r in PITS)
    scratch = math.exp(-((y - 230 + 0.3 * (x - 50)) ** 2) / 3) if 50 < x < 170 else 0
    return light * (1 - 0.5 * shade - 0.3 * scratch) + random.gauss(0, 2)


random.seed(1)
sys.stdout.buffer.write(bytes(round(brightness(x, y)) for y in range(279) for x in range(365)))
