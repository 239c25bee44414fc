#include "cuda/sift/stages.cuh"

#include "cuda/kernels.cuh"

namespace scint {
namespace {

struct Finder {
  const ScintScaleSpace &space;
  Findings findings;
  Ranking keypoints;
  Chain chain;
};

/* The later octaves are a long row of small kernels, so the rest of the first runs beside them. */
void add_pyramid(Finder &finder, ScintWorkspace *workspace) {
  const ScintScaleSpace &space = finder.space;
  const int layers = space.pyramid.layers, octaves = space.pyramid.n_octaves;
  Chain &chain = finder.chain;
  /* No octave waits for the last two levels of another. */
  const auto finish = [&](int first, int last) {
    add_blur(chain, workspace, space, layers + 1, first, last);
    add_blur(chain, workspace, space, layers + 2, first, last);
    add_search(chain, space.pyramid, finder.findings, first, last);
  };
  for (int level = 0; level <= layers; level++)
    add_blur(chain, workspace, space, level, 0, 1);
  const auto later = [&] {
    for (int o = 1; o < octaves; o++)
      for (int level = 1; level <= layers; level++)
        add_blur(chain, workspace, space, level, o, o + 1);
    if (octaves > 1)
      finish(1, octaves);
  };
  chain.side_by_side(later, [&] { finish(0, 1); });
}

} // namespace

void *prepare_keypoints(ScintWorkspace *workspace, const ScintScaleSpace *space) {
  const ScintPyramid &pyramid = space->pyramid;
  Ranking sites = prepare_ranking(workspace, pyramid.octaves[0].level_size, space->max_points);
  if (space->orientations)
    sites.ordered = sites.capacity;
  Finder *finder = adopt(workspace, new Finder{*space,
                                               {sites, allocate<ScintImage>(workspace, 1)},
                                               sites,
                                               Chain(workspace->queue)});
  if (pyramid.n_octaves > 0)
    add_pyramid(*finder, workspace);
  add_ranking(finder->chain, workspace->queue, sites, TakenSites{pyramid});
  if (space->orientations)
    finder->keypoints = add_orientations(finder->chain, workspace, pyramid, sites);
  finder->chain.seal();
  return finder;
}

void find_keypoints(ScintQueue *queue, void *state, const ScintImage *image,
                    ScintResultsHeader *results) {
  Finder *finder = static_cast<Finder *>(state);
  load_input(queue, finder->space.pyramid, *image, finder->findings);
  finder->chain.launch();
  write_keypoints(queue, finder->space, finder->keypoints, results);
}

} // namespace scint
