/* scintkeep: lets a later scintoverlay draw on the frame as it is here.
 *
 *   gst-launch-1.0 v4l2src ! scintkeep ! scintthreshold method=otsu ! scintblobs ! scintoverlay \
 *     ! videoconvert ! autovideosink
 */
#include "elements/element.h"
#include "elements/kept.h"

static const GstScintProperty properties[] = {{0}};

/* Passing the frame on is what puts it in our memory. */
static bool make_plan(ScintPlan *plan, const void *, GError **) {
  plan->passes_frame = plan->reads_once = true;
  return true;
}

static void *prepare(const ScintPlan *, ScintWorkspace *) {
  return NULL;
}

static void run(void *, ScintQueue *, const ScintJob *) {}

static const ScintOperator passing = {
    .plan_size = sizeof(ScintPlan), .plan = make_plan, .prepare = prepare, .run = run};

static bool keep(const void *, GstPad *pad, GstBuffer *frame, GError **) {
  gst_scint_keep(frame, pad);
  return true;
}

const GstScintElementInfo gst_scint_keep_info = {
    .name = "scintkeep",
    .type_name = "GstScintKeep",
    .long_name = "Scint frame keeper",
    .classification = "Filter/Video",
    .description = "Attaches a reference to the frame, for scintoverlay to draw on",
    .op = &passing,
    .properties = properties,
    .inputs = gst_scint_usual_formats,
    .annotate = keep,
    .answer = gst_scint_answer_kept,
};
