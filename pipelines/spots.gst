# Bright spots with their centroids and intensities, as JSON lines and drawn on the last frame.
#
# Detectors flag gaps and bad pixels with 65535. If that is a real value for you: invalid=-inf
videotestsrc pattern=ball num-buffers=30 ! video/x-raw,format=GRAY8,width=1280,height=720 \
  ! videoscale ! video/x-raw,width=160,height=90 \
  ! videoconvert ! scintpeaks invalid=65535 ! tee name=t \
  t. ! queue ! scintresults ! filesink buffer-mode=unbuffered location=spots.jsonl \
  t. ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintoverlay \
     ! pngenc compression-level=1 ! multifilesink location=spots.png
