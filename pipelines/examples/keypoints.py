"""Gets each frame's keypoints as a NumPy array, from an appsink."""

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

HEADER_BYTES = 32
KEYPOINT = [(name, "f4") for name in ("x", "y", "size", "angle", "response")]
KEYPOINT += [("octave", "i4"), ("layer", "i4")]


def records(results: Gst.Buffer, fields: list[tuple[str, str]]) -> np.recarray:
    """The records of a results buffer. This waits for the GPU, but no pixels move."""
    count, _found, size = np.frombuffer(results.extract_dup(0, 12), np.uint32).tolist()
    data = results.extract_dup(HEADER_BYTES, count * size) if count else b""
    names, formats = zip(*fields)
    layout = np.dtype({"names": names, "formats": formats, "itemsize": size})
    return np.frombuffer(data, layout).view(np.recarray)


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "videotestsrc pattern=ball num-buffers=10 ! scintextrema ! appsink name=sink sync=false"
    )
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    while sample := sink.emit("try-pull-sample", 10 * Gst.SECOND):
        meta = sample.get_buffer().get_custom_meta("GstScintResultsMeta")
        points = records(meta.get_structure().get_value("keypoints"), KEYPOINT)
        for best in points[:1]:
            print(f"{len(points)} keypoints, the strongest at {best.x:.1f}, {best.y:.1f}")
    failure = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    if failure:
        raise SystemExit(failure.parse_error()[0].message)


if __name__ == "__main__":
    main()
