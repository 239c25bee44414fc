/* scintblobs: measures the connected regions of a mask, and attaches them to the frame.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball ! scintthreshold ! scintblobs ! scintresults ! fdsink
 */
#include <gst/video/video.h>

#include "core/blobs.h"
#include "elements/element.h"
#include "elements/meta.h"

typedef struct {
  ScintBlobsSettings blobs;
  gboolean roi_meta;
} Settings;

static const GstScintProperty properties[] = {
    GST_SCINT_INT("connectivity", Settings, blobs.connectivity, 8, 4, 8, "4 or 8 neighbours"),
    GST_SCINT_INT("min-area", Settings, blobs.min_area, 1, 0, G_MAXINT,
                  "The fewest pixels of a blob"),
    GST_SCINT_INT("max-area", Settings, blobs.max_area, 0, 0, G_MAXINT,
                  "The most pixels of a blob; 0 is any number"),
    GST_SCINT_INT("max-blobs", Settings, blobs.max_blobs, 16384, 1, SCINT_MAX_RESULTS,
                  "How many blobs to keep; the largest stay"),
    GST_SCINT_BOOLEAN(
        "roi-meta", Settings, roi_meta,
        "Also attach each box as a GstVideoRegionOfInterestMeta, which waits for the GPU"),
    {0}};

static bool add_regions(const void *settings, GstPad *, GstBuffer *frame, GError **error) {
  g_auto(GstScintMapped) mapped = {};
  if (!((const Settings *)settings)->roi_meta)
    return true;
  if (!gst_scint_map_results(frame, SCINT_BLOBS, &mapped, error))
    return false;
  const ScintResultsHeader *header = (const ScintResultsHeader *)mapped.map.data;
  for (uint32_t i = 0; i < header->count; i++) {
    const ScintBlob *blob = (const ScintBlob *)(header + 1) + i;
    gst_buffer_add_video_region_of_interest_meta(frame, "blob", blob->left, blob->top, blob->width,
                                                 blob->height)
        ->id = (int)i;
  }
  return true;
}

const GstScintElementInfo gst_scint_blobs_info = {
    .name = "scintblobs",
    .type_name = "GstScintBlobs",
    .long_name = "Scint blobs",
    .classification = "Filter/Analyzer/Video",
    .description = "Attaches the area, box and centroid of each connected region of a mask",
    .op = &scint_blobs_operator,
    .properties = properties,
    .settings_size = sizeof(Settings),
    .inputs = gst_scint_usual_formats,
    .results = GST_SCINT_BLOBS,
    .annotate = add_regions,
};
