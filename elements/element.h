/* An element is this description. The base class does the rest: caps, pools, the choice of back
 * end, memory import, ordering, planning again, and errors. */
#pragma once

#include "core/operator.h"
#include "elements/formats.h"
#include "elements/properties.h"
#include "elements/report.h"
#include "elements/scancaps.h"
#include "elements/scint.h"

/* What downstream would accept, for an element that is free to choose. */
typedef struct {
  const void *settings;
  const char *input;
  const GstCaps *offered;
  GstPad *pad; /* its peer can tell what downstream likes best */
} GstScintChoice;

typedef struct {
  const char *name, *type_name;
  const char *long_name, *classification, *description;

  const ScintOperator *op;
  const GstScintProperty *properties;
  size_t settings_size;

  const char *const *inputs;

  /* With none of the next three, the output has the input's format. Either it follows from that and
   * from the settings' numbers, which are NULL for the defaults: */
  const char *(*output_for)(const void *settings, const char *input);
  /* or it is the one of these that downstream accepts and that scores highest, the first on a tie:
   */
  const char *const *outputs;
  int (*score_output)(const GstScintChoice *choice, const char *output);

  bool resizes; /* the plan sets the output's size */
  const char *gives_scan,
      *takes_scan;     /* the field of the caps that its geometry goes into, or comes from */
  const char *results; /* the kind that it may attach */
  bool draws; /* jobs get the frame's results, and as input the kept frame if there is one */

  /* Optional, and given the source pad: adds metas to an output frame; answers a query. */
  bool (*annotate)(const void *settings, GstPad *pad, GstBuffer *frame, GError **error);
  bool (*answer)(GstPad *pad, GstQuery *query);

  /* Optional: changes the geometry that it gives; sets its own properties to suit the next frame.
   */
  void (*amend_scan)(const ScintPlan *plan, GstStructure *scan);
  bool (*tune)(GstElement *element, const void *settings, const ScintPlan *plan, GstBuffer *frame,
               const ScintLayout *usual, GError **error);
} GstScintElementInfo;

GType gst_scint_element_type(const GstScintElementInfo *info);

bool gst_scint_caps_allow(const GstCaps *caps, const char *format);
