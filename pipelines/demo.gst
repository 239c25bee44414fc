# Morphology, keypoints and a sinogram: three pictures of the last frame, and every frame's JSON.
#
# The leaky queues let the pictures skip frames, so that writing them holds nothing up.
videotestsrc pattern=snow num-buffers=30 ! video/x-raw,format=GRAY8,width=48,height=27 \
  ! videoscale method=catrom ! video/x-raw,width=960,height=540 \
  ! videoconvert ! scintmorph op=close shape=ellipse size=3 ! scintextrema ! tee name=t \
  t. ! queue ! scintresults ! filesink location=keypoints.jsonl \
  t. ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintconvert \
     ! video/x-raw,format=RGB ! pngenc compression-level=1 ! multifilesink location=cleaned.png \
  t. ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintoverlay \
     ! pngenc compression-level=1 ! multifilesink location=keypoints.png \
  t. ! queue ! scintproject views=360 ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 \
     ! scintconvert colormap=inferno ! pngenc compression-level=1 ! multifilesink location=sinogram.png
