/* Caps negotiation, from an element's description. */
#pragma once

#include "elements/element.h"

GstCaps *gst_scint_template_caps(const GstScintElementInfo *info, GstPadDirection direction);

/* What the other pad could have, given `caps` on the pad of this direction. */
GstCaps *gst_scint_transform_caps(const GstScintElementInfo *info, const void *settings,
                                  bool resizes, GstPadDirection direction, const GstCaps *caps);

/* Those in the memory to use: another library's if downstream names it and does not know ours. */
GstCaps *gst_scint_prefer_memory(const GstCaps *offered);

/* Fixed output caps from those offered. Their size is the input's until the plan has set another.
 */
GstCaps *gst_scint_pick_output(const GstScintElementInfo *info, const GstScintChoice *choice,
                               const GstCaps *in);

/* Explain a failed negotiation, which GStreamer only calls "not-negotiated". */
bool gst_scint_check_input(const GstScintElementInfo *info, const GstCaps *caps, GError **error);
bool gst_scint_check_output(const GstCaps *possible, const GstCaps *accepted, GError **error);
