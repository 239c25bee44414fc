#include "cuda/sift/stages.cuh"

#include "cuda/kernels.cuh"

namespace scint {
namespace {

/* Photographs give a keypoint for every thousand pixels of the first octave, or so. */
constexpr int PIXELS_PER_ENTRY = 64;

struct Finder {
  const ScintScaleSpace &space;
  KeypointList list;
  Chain blurs;
};

} // namespace

void *prepare_keypoints(ScintWorkspace *workspace, const ScintScaleSpace *space) {
  const size_t capacity =
      MAX(space->max_points, space->pyramid.octaves[0].level_size / PIXELS_PER_ENTRY);
  const KeypointList list = {allocate<ScintRanked>(workspace, capacity), uint32_t(capacity),
                             allocate<uint32_t>(workspace, 1), allocate<uint32_t>(workspace, 1)};
  Finder *finder = adopt(workspace, new Finder{*space, list, Chain(workspace->queue)});
  if (space->pyramid.n_octaves > 0) {
    add_blurs(finder->blurs, workspace, *space);
    finder->blurs.seal();
  }
  return finder;
}

void find_keypoints(ScintQueue *queue, void *state, const ScintImage *image,
                    ScintResultsHeader *results) {
  Finder *finder = static_cast<Finder *>(state);
  const ScintPyramid &pyramid = finder->space.pyramid;
  load_input(queue, pyramid, *image, finder->list);
  if (pyramid.n_octaves > 0) {
    finder->blurs.launch();
    search(queue, pyramid, *image, finder->list);
  }
  write_in_order(queue, finder->space, finder->list, results);
}

} // namespace scint
