/* scintkeep: lets a later scintoverlay draw on the frame as it is here.
 *
 *   gst-launch-1.0 v4l2src ! scintkeep ! scintthreshold method=otsu ! scintblobs ! scintoverlay \
 *     ! videoconvert ! autovideosink
 */
#include "elements/element.h"
#include "elements/kept.h"

static const GstScintProperty properties[] = {{0}};

/* Passing the frame on is what puts it in our memory. */
static bool make_plan(ScintPlan *plan, G_GNUC_UNUSED const void *settings,
                      G_GNUC_UNUSED GError **error) {
  plan->passes_frame = plan->reads_once = true;
  return true;
}

static void *prepare(G_GNUC_UNUSED const ScintPlan *plan, G_GNUC_UNUSED ScintWorkspace *workspace) {
  return NULL;
}

static void run(G_GNUC_UNUSED void *state, G_GNUC_UNUSED ScintQueue *queue,
                G_GNUC_UNUSED const ScintJob *job) {}

static const ScintOperator passing = {
    .plan_size = sizeof(ScintPlan), .plan = make_plan, .prepare = prepare, .run = run};

static bool keep(G_GNUC_UNUSED const void *settings, GstPad *pad, GstBuffer *frame,
                 G_GNUC_UNUSED GError **error) {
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
