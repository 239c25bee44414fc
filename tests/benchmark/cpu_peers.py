"""Times the CPU back end beside OpenCV and ASTRA, on the same cores and in the same run.

SCINT_PHOTO=photo.png python3 cpu_peers.py path/to/scint-benchmark [PATTERN]
"""

import os
import re
import statistics
import subprocess
import sys
import timeit

import astra
import cv2
import numpy as np

TYPES = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}
SHAPES = {"rect": cv2.MORPH_RECT, "ellipse": cv2.MORPH_ELLIPSE}
USUAL = (
    r"`scintmorph shape=(rect size=(3|31|63)|ellipse size=(15|31))` \| 3840 x 2160 (u8|u16|f32) "
    r"|`scintextrema( descriptors=true)?` \| 1920 x 1080 u8 photo"
    r"|`scintproject views=360 bins=512`"
)


def erosion(shape, size, width, height, sample):
    frame = np.random.default_rng(1).uniform(0, 255, (height, width)).astype(TYPES[sample])
    count = max(4, (256 << 20) // frame.nbytes)  # as many as take turns in the benchmark
    frames, out = [frame.copy() for _ in range(count)], frame.copy()
    mask = cv2.getStructuringElement(SHAPES[shape], (size, size))

    def erode():
        frames.append(frames.pop(0))
        cv2.erode(frames[0], mask, out)

    return erode


def projection(views, bins, width, height):
    frame = np.random.default_rng(1).uniform(0, 255, (height, width)).astype(np.float32)
    scan = astra.create_proj_geom("parallel", 1, bins, np.linspace(0, np.pi, views, False))
    projector = astra.create_projector("linear", scan, astra.create_vol_geom(height, width))
    return lambda: astra.data2d.delete(astra.create_sino(frame, projector)[0])


def peer_for(elements, frame):
    width, _, height, sample = frame.split()[:4]
    if match := re.fullmatch(r"`scintmorph shape=(rect|ellipse) size=(\d+)`", elements):
        return erosion(match[1], int(match[2]), int(width), int(height), sample)
    if match := re.fullmatch(r"`scintextrema( descriptors=true)?`", elements):
        photo = cv2.imread(os.environ["SCINT_PHOTO"], cv2.IMREAD_GRAYSCALE)
        photo, sift = cv2.resize(photo, (int(width), int(height))), cv2.SIFT_create()
        return lambda: (sift.detectAndCompute if match[1] else sift.detect)(photo, None)
    if match := re.fullmatch(r"`scintproject views=(\d+) bins=([1-9]\d*)`", elements):
        return projection(int(match[1]), int(match[2]), int(width), int(height))
    return None


def main():
    table = subprocess.check_output(
        [sys.argv[1], sys.argv[2] if sys.argv[2:] else USUAL],
        env={**os.environ, "SCINT_BACKEND": "cpu"},
        text=True,
    )
    print(f"OpenCV {cv2.__version__}, ASTRA {astra.__version__}\n")
    print("| Elements | Frame | Scint | Peer | Peer / Scint |")
    print("|---|---|--:|--:|--:|")
    for line in table.splitlines()[4:]:
        elements, frame, _, ours = (cell.strip() for cell in line.split("|")[1:5])
        if peer := peer_for(elements, frame):
            theirs = 1e6 * statistics.median(timeit.repeat(peer, number=1, repeat=9))
            ratio = theirs / float(ours)
            print(f"| {elements} | {frame} | {float(ours):.0f} | {theirs:.0f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
