"""Matches a photograph with turned and scaled copies, by Scint's descriptors and by OpenCV's.

python3 matching.py PICTURE...      (with the plugin on GST_PLUGIN_PATH)

A match passes Lowe's ratio test at 0.8. It is right if it lands within 2 pixels of the true place.
"""

import json
import subprocess
import sys
import tempfile

import cv2
import numpy as np


def by_scint(image, upscale):
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        cv2.imwrite(file.name, image)
        line = f"filesrc location={file.name} ! pngdec ! scintextrema descriptors=true"
        line += f" upscale={upscale}"
        text = subprocess.check_output(f"gst-launch-1.0 -q {line} ! scintresults ! fdsink".split())
    points = json.loads(text)["keypoints"]
    places = np.array([(point["x"], point["y"]) for point in points])
    return places, np.float32([point["descriptor"] for point in points])


def by_opencv(image, upscale):
    sift = cv2.SIFT_create(enable_precise_upscale=upscale == "precise")
    points, descriptors = sift.detectAndCompute(image, None)
    return np.array([point.pt for point in points]), descriptors


def score(describe, upscale, image, copy, warp):
    places, descriptors = describe(image, upscale)
    others, other_descriptors = describe(copy, upscale)
    pairs = cv2.BFMatcher().knnMatch(descriptors, other_descriptors, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    truth = places @ warp[:, :2].T + warp[:, 2]
    right = sum(np.linalg.norm(truth[m.queryIdx] - others[m.trainIdx]) < 2 for m in matches)
    return f"{right} of {len(matches)}"


def main():
    print("| Picture | Degrees | Scale | Doubling | Scint | OpenCV |\n|---|--:|--:|---|--:|--:|")
    for path in sys.argv[1:]:
        image = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
        height, width = image.shape
        for degrees, scale in ((30, 0.7), (115, 1.3)):
            warp = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
            copy = cv2.warpAffine(image, warp, (width, height))
            for upscale in ("precise", "legacy"):
                ours, theirs = (
                    score(by, upscale, image, copy, warp) for by in (by_scint, by_opencv)
                )
                print(f"| {path} | {degrees} | {scale} | {upscale} | {ours} | {theirs} |")


if __name__ == "__main__":
    main()
