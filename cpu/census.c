#include "core/level_math.h"
#include "cpu/loops.h"

SCINT_INLINE void count_samples(const ScintCensus *census, ScintCensusKind kind, ScintSample sample,
                                int y, uint32_t *restrict counts, ScintKeyBounds *restrict bounds) {
  const uint8_t *row = scint_image_row(&census->image, y);
  const ScintFindings findings = *census->findings;
  const bool of_deviations = census->of_deviations;
  for (int x = 0, width = census->image.width; x < width; x++) {
    const int bin =
        scint_census_bin(kind, of_deviations, &findings, scint_load_sample(row, sample, x), bounds);
    if (bin >= 0)
      counts[bin]++;
  }
}

SCINT_VECTORISED static void count_row(const ScintCensus *census, int y, uint32_t *counts,
                                       ScintKeyBounds *bounds) {
  SCINT_WITH_CENSUS_KIND(census->kind, kind,
                         SCINT_WITH_SAMPLE(census->image.sample, sample,
                                           count_samples(census, kind, sample, y, counts, bounds)));
}

static void count(const ScintCensus *census) {
  uint32_t *counts = census->counts, least = UINT32_MAX, most = 0;
  const int bins = MAX(scint_census_bins(census), 1);
#pragma omp parallel for reduction(+ : counts[ : bins]) reduction(min : least) reduction(max : most)
  for (int y = 0; y < census->image.height; y++) {
    ScintKeyBounds bounds = {least, most};
    count_row(census, y, counts, &bounds);
    least = bounds.least;
    most = bounds.most;
  }
  census->findings->bounds = (ScintKeyBounds){least, most};
}

void scint_cpu_take_census(ScintQueue *, const ScintCensus *census) {
  const int bins = scint_census_bins(census), chunks = bins / SCINT_CHUNK_BINS;
  ScintTotals below[SCINT_MAX_CHUNKS], all = {};
  uint32_t before[SCINT_MAX_CHUNKS];
  ScintSplit splits[SCINT_MAX_CHUNKS];
  count(census);
  for (int chunk = 0; chunk < chunks; chunk++) {
    const ScintTotals own = scint_total_chunk(census->counts, chunk);
    below[chunk] = all;
    before[chunk] = all.count;
    all = (ScintTotals){all.count + own.count, all.sum + own.sum};
  }
  for (int chunk = 0; chunk < chunks && census->otsu; chunk++)
    splits[chunk] = scint_split_chunk(census->counts, chunk, below[chunk], all);
  scint_conclude(census, &(ScintHistogram){census->counts, before, splits, bins, all.count});
  memset(census->counts, 0, bins * sizeof *census->counts);
}
