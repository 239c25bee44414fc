#include "core/roi.h"

#include "core/bitmap.h"
#include "core/luma.h"
#include "core/numbers.h"
#include "core/point_math.h"

typedef struct {
  ScintPlan base;
  ScintImage region; /* on the host */
} Plan;

typedef struct {
  ScintImage luma;
  ScintPointwise select;
} Roi;

static void mark(const ScintImage *region, int x, int y, bool inside) {
  scint_image_row(region, y)[x / 8] |= inside << x % 8;
}

static bool draw_circle(const ScintImage *region, const ScintRoiSettings *settings,
                        GError **error) {
  g_autoptr(GArray) center = scint_numbers_read("center", settings->center, NULL, error);
  if (!center)
    return false;
  if (settings->center && center->len != 2)
    return SCINT_FAIL(error, SETTINGS, "center has %u numbers. Give two, as in center=\"320,240\".",
                      center->len);
  const double middle_x =
      center->len ? g_array_index(center, double, 0) : (region->width - 1) / 2.0;
  const double middle_y =
      center->len ? g_array_index(center, double, 1) : (region->height - 1) / 2.0;
  const double radius =
      (settings->diameter ? settings->diameter : MIN(region->width, region->height)) / 2;
  for (int y = 0; y < region->height; y++)
    for (int x = 0; x < region->width; x++)
      mark(region, x, y,
           (x - middle_x) * (x - middle_x) + (y - middle_y) * (y - middle_y) <= radius * radius);
  return true;
}

static bool copy_bitmap(const ScintImage *region, ScintFile *file, GError **error) {
  const ScintBitmap *bitmap = scint_bitmap_of_size(file, region->width, region->height, error);
  if (!bitmap)
    return false;
  for (int y = 0; y < region->height; y++)
    for (int x = 0; x < region->width; x++)
      mark(region, x, y, bitmap->set[(size_t)y * bitmap->width + x]);
  return true;
}

static bool make_plan(ScintPlan *base, const void *data, GError **error) {
  const ScintRoiSettings *settings = data;
  const int width = base->in.width, height = base->in.height, pitch = scint_div_up(width, 8);
  ScintImage *region = &((Plan *)base)->region;
  *region = (ScintImage){g_malloc0((size_t)pitch * height), pitch, width, height, SCINT_U8};
  base->reads_once = true;
  return settings->location ? copy_bitmap(region, settings->location, error)
                            : draw_circle(region, settings, error);
}

static void clear_plan(ScintPlan *base) {
  g_free(((Plan *)base)->region.data);
}

static void *prepare(const ScintPlan *base, ScintWorkspace *workspace) {
  Roi *roi = SCINT_WORKSPACE_NEW(workspace, Roi);
  ScintImage region = ((const Plan *)base)->region;
  region.data = scint_workspace_upload(workspace, region.data, region.pitch * region.height);
  roi->luma = scint_luma_prepare(workspace, &base->in);
  roi->select = (ScintPointwise){.kind = SCINT_POINT_KEEP_INSIDE, .region = region};
  return roi;
}

static void run(void *state, ScintQueue *queue, const ScintJob *job) {
  Roi *roi = state;
  roi->select.from = scint_luma(queue, &job->in, &roi->luma);
  roi->select.to = scint_picture_plane(&job->out, 0);
  queue->device.backend->pointwise(queue, &roi->select);
}

const ScintOperator scint_roi_operator = {.plan_size = sizeof(Plan),
                                          .plan = make_plan,
                                          .clear_plan = clear_plan,
                                          .prepare = prepare,
                                          .run = run};
