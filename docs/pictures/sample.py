"""Writes a volume for the CT pictures: a ball with pores and grains, as 128 slices of 128 x 128."""

import sys

import numpy as np

random = np.random.default_rng(4)
points = np.indices((128, 128, 128)).transpose(1, 2, 3, 0) - 63.5
volume = 110 * np.clip(56 - np.linalg.norm(points, axis=3), 0, 1)
for grey in (0, 255) * 20:
    distance = np.linalg.norm(points - random.uniform(-27, 27, 3), axis=3)
    volume += (grey - volume) * np.clip(random.uniform(3, 9) - distance, 0, 1)
sys.stdout.buffer.write(volume.astype(np.uint8).tobytes())
