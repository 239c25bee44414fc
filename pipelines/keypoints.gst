# The 2000 strongest keypoints with descriptors, as JSON lines and drawn on the last frame.
videotestsrc pattern=snow num-buffers=30 ! video/x-raw,format=GRAY8,width=32,height=24 \
  ! videoscale method=catrom ! video/x-raw,width=640,height=480 \
  ! videoconvert ! scintextrema max-points=2000 descriptors=true ! tee name=t \
  t. ! queue ! scintresults ! filesink buffer-mode=unbuffered location=keypoints.jsonl \
  t. ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintoverlay \
     ! pngenc compression-level=1 ! multifilesink location=keypoints.png
