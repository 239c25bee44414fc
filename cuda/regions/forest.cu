#include "cuda/regions/forest.cuh"

namespace scint {
namespace {

__global__ void join_words(const __grid_constant__ ScintForest forest) {
  const WordPlace place = word_place();
  scint_join_word(&forest, place.column, place.y, threadIdx.x == 0);
}

} // namespace

void (*const join_runs)(ScintForest) = join_words;

} // namespace scint
