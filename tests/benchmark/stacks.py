"""Times scintstacksrc beside tifffile and h5py, on uncompressed stacks in the page cache."""

import tempfile
import time

import gi
import h5py
import numpy as np
import tifffile

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402


def by_scint(path):
    pipeline = Gst.parse_launch(f"scintstacksrc location={path} ! fakesink")
    pipeline.set_state(Gst.State.PLAYING)
    ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
    end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, ends)
    pipeline.set_state(Gst.State.NULL)
    assert end.type == Gst.MessageType.EOS


def by_pages(path):
    with tifffile.TiffFile(path) as file:
        for page in file.pages:
            page.asarray()


def by_h5py(path):
    with h5py.File(path) as file:
        file["exchange/data"][()]


def by_h5py_frames(path):
    with h5py.File(path) as file:
        data = file["exchange/data"]
        frame = np.empty(data.shape[1:], data.dtype)
        for index in range(len(data)):
            data.read_direct(frame, index)


def best_milliseconds(read, path):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        read(path)
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


Gst.init(None)
print("| 512 MiB of 16 bits | Scint | The peer, whole | Frame by frame |\n|---|--:|--:|--:|")
with tempfile.TemporaryDirectory() as folder:
    for side in 2048, 256:
        shape = (2**28 // side**2, side, side)
        frames = np.random.default_rng(1).integers(0, 65536, shape, dtype="u2")
        tifffile.imwrite(f"{folder}/stack.tif", frames, photometric="minisblack")
        with h5py.File(f"{folder}/stack.h5", "w") as scan:
            scan["exchange/data"] = frames
        for kind, peers in ("tif", [tifffile.imread, by_pages]), ("h5", [by_h5py, by_h5py_frames]):
            times = [best_milliseconds(r, f"{folder}/stack.{kind}") for r in [by_scint, *peers]]
            print(f"| .{kind}, {side} x {side} |", *(f"{each:.0f} |" for each in times))
