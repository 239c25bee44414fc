# Dark defects on a part: their boxes as JSON lines, and drawn on the last frame.
#
# To count bright objects instead: op=tophat size=101 method=otsu min-area=100
videotestsrc pattern=ball foreground-color=0xff404040 background-color=0xffb0b0b0 num-buffers=30 \
  ! video/x-raw,format=GRAY8,width=640,height=480 \
  ! videoconvert ! scintkeep ! scintmorph op=blackhat shape=ellipse size=51 \
  ! scintthreshold ! scintblobs min-area=12 ! tee name=t \
  t. ! queue ! scintresults ! filesink buffer-mode=unbuffered location=defects.jsonl \
  t. ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintoverlay \
     ! pngenc compression-level=1 ! multifilesink location=defects.png
