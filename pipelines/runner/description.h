/* Pipeline descriptions: the words of a gst-launch-1.0 line, in a file. */
#pragma once

#include <gst/gst.h>

/* `source`, if given, replaces the description's own. It is a file, a URI, a V4L2 device, or
 * elements as gst-launch-1.0 takes them. */
GstElement *description_load(const char *path, const char *source, GError **error);

static inline const char *kind_of(GstElement *element) {
  return GST_OBJECT_NAME(gst_element_get_factory(element));
}
