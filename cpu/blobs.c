#include "core/blob_math.h"
#include "cpu/forest.h"
#include "cpu/shortlist.h"

typedef struct {
  const ScintBlobSearch *search;
  ScintThreadScratch flags;
  ScintShortlist *list;
} Finder;

typedef enum { SUM_AREAS, LIST_ROOTS, SUM_MOMENTS } Stage;

void *scint_cpu_prepare_blobs(ScintWorkspace *workspace, const ScintBlobSearch *search) {
  Finder *finder = SCINT_WORKSPACE_NEW(workspace, Finder);
  *finder = (Finder){search, scint_flag_scratch(workspace, &search->forest),
                     scint_shortlist_new(workspace, search->max_blobs)};
  return finder;
}

SCINT_VECTORISED static void plant_row(const Finder *finder, const ScintImage *image, int y) {
  const ScintForest *forest = &finder->search->forest;
  const uint8_t *row = scint_image_row(image, y);
  const int width = image->width;
  uint8_t *restrict flags = scint_own_scratch(&finder->flags);
  SCINT_WITH_SAMPLE(image->sample, sample,
                    for (int x = 0; x < width; x++) flags[x] =
                        scint_is_foreground(scint_load_sample(row, sample, x)));
  for (int column = 0; column < forest->words; column++) {
    scint_cpu_plant(forest, column, y, scint_pack_flags(flags, column, width));
    SCINT_FOR_EACH_RUN (forest, column, y)
      *scint_tally(finder->search, run.node) = 0;
  }
}

SCINT_INLINE void visit_run(const Finder *finder, Stage stage, int column, int y, uint32_t run,
                            uint32_t node) {
  const ScintBlobSearch *search = finder->search;
  ScintRanked ranked;
  if (stage == SUM_AREAS) {
    *scint_tally(search, scint_find_root(&search->forest, node)) += scint_count_bits(run);
  } else if (stage == LIST_ROOTS) {
    if (scint_rank_blob(search, node, &ranked))
      scint_shortlist_add(finder->list, &ranked);
  } else {
    ScintMoments *moments = scint_moments_of(search, scint_find_root(&search->forest, node));
    if (moments)
      scint_add_run(moments, column, y, run);
  }
}

SCINT_VECTORISED static void visit_runs(const Finder *finder, Stage stage) {
  const ScintForest forest = finder->search->forest;
  for (int y = 0; y < forest.height; y++)
    for (int column = 0; column < forest.words; column++)
      SCINT_FOR_EACH_RUN (&forest, column, y)
        visit_run(finder, stage, column, y, run.bits, run.node);
}

void scint_cpu_find_blobs(ScintQueue *, void *state, const ScintImage *image,
                          ScintResultsHeader *results) {
  const Finder *finder = state;
  const ScintBlobSearch *search = finder->search;
  ScintShortlist *list = finder->list;
#pragma omp parallel for num_threads(finder->flags.threads)
  for (int y = 0; y < image->height; y++)
    plant_row(finder, image, y);
  for (int y = 0; y < image->height; y++)
    scint_cpu_join_row(&search->forest, y);
  visit_runs(finder, SUM_AREAS);

  scint_shortlist_empty(list);
  visit_runs(finder, LIST_ROOTS);
  if (list->count > list->limit)
    scint_shortlist_sort(list);
  for (uint32_t i = 0; i < list->count; i++)
    list->entries[i] = scint_in_raster_order(&list->entries[i]);
  scint_shortlist_sort(list);

  for (uint32_t i = 0; i < list->count; i++)
    scint_choose_blob(search, &list->entries[i], i);
  visit_runs(finder, SUM_MOMENTS);
  *results = scint_results_header(image->width, image->height, sizeof(ScintBlob), list->count,
                                  list->found);
  for (uint32_t i = 0; i < list->count; i++)
    ((ScintBlob *)(results + 1))[i] = scint_blob_record(&search->moments[i]);
}
