#include "cuda/regions/forest.cuh"

namespace scint {
namespace {

/* Two runs that lie along each other are joined once, where they first touch. */
__global__ void join_runs(const __grid_constant__ Forest forest) {
  const WordPlace place = word_place();
  const int column = place.column, y = place.y;
  const uint32_t own = y < forest.height ? forest.word(column, y) : 0;
  if (!own)
    return;
  const uint32_t left = forest.word(column - 1, y), first = forest.first_node(column, y);
  if (threadIdx.x == 0 && (left >> 31 & own))
    forest.unite(first, forest.first_node(column - 1, y) + run_index(left, 31));

  const uint32_t above = forest.word(column, y - 1);
  const uint32_t own_left = own << 1 | left >> 31,
                 above_left = above << 1 | forest.word(column - 1, y - 1) >> 31;
  const auto join = [&](uint32_t pixels, int dx) {
    for (; pixels; pixels &= pixels - 1) {
      const int bit = __ffs(pixels) - 1, x = column * 32 + bit + dx;
      forest.unite(first + run_index(own, bit), forest.first_node(x / 32, y - 1) +
                                                    run_index(forest.word(x / 32, y - 1), x % 32));
    }
  };
  join(own & above & ~(own_left & above_left), 0);
  if (!forest.diagonals)
    return;
  const uint32_t own_right = own >> 1 | forest.word(column + 1, y) << 31;
  const uint32_t above_right = above >> 1 | forest.word(column + 1, y - 1) << 31;
  join(own & ~above & above_left & ~own_left, -1);
  join(own & ~above & above_right & ~own_right, 1);
}

} // namespace

Forest prepare_forest(ScintWorkspace *workspace, int width, int height) {
  const int words = scint_div_up(width, 32);
  const size_t count = size_t(words) * height;
  return {allocate<uint32_t>(workspace, count),
          allocate<uint32_t>(workspace, (count + 1) * RUNS_IN_WORD), words, height, false};
}

void grow_forest(ScintQueue *queue, const Forest &forest) {
  launch(queue, join_runs, forest.grid(), forest);
}

} // namespace scint
