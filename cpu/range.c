#include "core/range_math.h"
#include "cpu/loops.h"

SCINT_INLINE void count_samples(const ScintMeasurement *measurement, ScintSample sample, int pass,
                                int y, uint32_t *restrict counts) {
  const uint8_t *row = scint_image_row(&measurement->image, y);
  const int width = measurement->image.width;
  const ScintRangeRule rule = measurement->rule;
  for (int stat = 0; stat < SCINT_STATS; stat++) {
    const uint32_t prefix = measurement->selection->prefix[stat];
    for (int x = 0; x < width && scint_is_counted(&rule, stat, pass); x++) {
      const float next = x + 1 < width ? scint_load_sample(row, sample, x + 1) : NAN;
      const int bin = scint_selection_bin(&rule, sample, pass, stat, prefix,
                                          scint_load_sample(row, sample, x), next);
      if (bin >= 0)
        counts[stat * 256 + bin]++;
    }
  }
}

void scint_cpu_measure_range(ScintQueue *, const ScintMeasurement *measurement) {
  const ScintImage *image = &measurement->image;
  for (int pass = 0; pass < scint_key_bytes(image->sample); pass++) {
    uint32_t counts[SCINT_STATS * 256] = {};
#pragma omp parallel for reduction(+ : counts)
    for (int y = 0; y < image->height; y++)
      SCINT_WITH_SAMPLE(image->sample, sample, count_samples(measurement, sample, pass, y, counts));
    for (int stat = 0; stat < SCINT_STATS; stat++)
      scint_selection_narrow(measurement->selection, &counts[scint_histogram_of(stat, pass) * 256],
                             stat, pass);
  }
  scint_range_update(measurement);
}
