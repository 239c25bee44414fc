# A simulated cone-beam scanner to three live slices, as a picture that is rewritten as they form.
#
# A source's frames are the volume, so set slices to their number. To turn until Ctrl-C: loop=true
videotestsrc pattern=ball num-buffers=64 ! video/x-raw,format=GRAY8,width=96,height=96 \
  ! videoconvert ! scintproject3d slices=64 beam=cone source-distance=2000 arc=360 views=180 \
  ! scintslice planes=xyz interval=10 \
  ! queue leaky=downstream max-size-buffers=1 max-size-bytes=0 ! scintconvert \
  ! video/x-raw,format=GRAY8 ! pngenc compression-level=1 ! multifilesink location=slices.png
