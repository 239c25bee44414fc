"""Reads results from the bus, and changes a property while the pipeline plays."""

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402
from keypoints import KEYPOINT, records  # noqa: E402


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "videotestsrc is-live=true pattern=snow ! video/x-raw,width=160,height=120"
        " ! scintextrema name=detector max-points=20 post-messages=true ! fakesink"
    )
    pipeline.set_state(Gst.State.PLAYING)
    wanted = Gst.MessageType.ELEMENT | Gst.MessageType.ERROR
    try:
        while message := pipeline.get_bus().timed_pop_filtered(10 * Gst.SECOND, wanted):
            if message.type == Gst.MessageType.ERROR:
                raise SystemExit(message.parse_error()[0].message)
            body = message.get_structure()
            if body.has_name("scint-results"):
                points = records(body.get_value("keypoints"), KEYPOINT)
                print(f"{body.get_value('pts') / Gst.SECOND:.2f} s: {len(points)} keypoints")
                if len(points) == 5:
                    break
                pipeline.get_by_name("detector").set_property("max-points", 5)
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
