# A black and white object from only ten views, by SIRT and by DART, as three pictures.
videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=GRAY8,width=12,height=12 \
  ! videoscale method=catrom ! video/x-raw,width=160,height=160 \
  ! videoconvert ! scintthreshold method=otsu ! scintroi ! tee name=object \
  object. ! queue ! pngenc ! multifilesink location=object.png \
  object. ! queue ! scintproject views=10 ! tee name=views \
  views. ! queue ! scintreconstruct method=sirt min=0 ! scintconvert low=0 high=255 \
     ! video/x-raw,format=GRAY8 ! pngenc ! multifilesink location=sirt.png \
  views. ! queue ! scintreconstruct method=dart levels=0,255 ! scintconvert low=0 high=255 \
     ! video/x-raw,format=GRAY8 ! pngenc ! multifilesink location=dart.png
