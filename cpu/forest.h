/* Plants and joins a forest, from a row of flags at a time. */
#pragma once

#include "core/forest.h"
#include "cpu/loops.h"

/* For a row of flags, each 0 or 1. */
static inline ScintThreadScratch scint_flag_scratch(ScintWorkspace *workspace,
                                                    const ScintForest *forest) {
  return scint_thread_scratch(workspace, (size_t)forest->words * 32);
}

static inline uint32_t scint_pack_flags(const uint8_t *flags, int column, int width) {
  uint64_t eights[4];
  uint32_t word = 0;
  memcpy(eights, flags + (size_t)column * 32, sizeof eights);
  for (int i = 0; i < 4; i++)
    word |= (uint32_t)((GUINT64_FROM_LE(eights[i]) & 0x0101010101010101) * 0x0102040810204080 >> 56)
            << 8 * i;
  return word & scint_first_bits(width - 32 * column);
}

static inline void scint_cpu_plant(const ScintForest *forest, int column, int y, uint32_t word) {
  scint_forest_plant(forest, column, y, word, scint_first_node(forest, column, y));
}

static inline void scint_cpu_join_row(const ScintForest *forest, int y) {
  for (int column = 0; column < forest->words; column++)
    scint_join_word(forest, column, y, true);
}
