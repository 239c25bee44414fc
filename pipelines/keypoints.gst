# The 2000 strongest keypoints of each frame, as JSON lines.
videotestsrc pattern=snow num-buffers=30 ! video/x-raw,format=GRAY8,width=32,height=24 \
  ! videoscale method=catrom ! video/x-raw,width=640,height=480 \
  ! videoconvert ! scintextrema max-points=2000 ! queue ! scintresults \
  ! filesink location=keypoints.jsonl
