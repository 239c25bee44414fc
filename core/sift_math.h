/* Point maths of Lowe's keypoint detector. Every back end rounds these steps alike. */
#pragma once

#include "core/image.h"
#include "core/rank_math.h"

#define SCINT_MAX_OCTAVES 13
#define SCINT_MAX_LAYERS 8
#define SCINT_SIFT_BORDER 5

typedef enum { SCINT_UPSCALE_PRECISE, SCINT_UPSCALE_LEGACY, SCINT_UPSCALE_NONE } ScintUpscale;

/* layers + 3 Gaussian levels of one size. Differences of Gaussians are never stored. */
typedef struct {
  float *levels;
  size_t level_size; /* floats */
  int pitch;         /* floats */
  int width, height;
  size_t first_site; /* where its part of the map of sites starts */
} ScintOctave;

typedef struct {
  ScintOctave octaves[SCINT_MAX_OCTAVES];
  int n_octaves, layers;
  ScintUpscale upscale;
  float sigma, contrast, edge, threshold, invalid;
  const ScintResultsHeader *range;
  uint32_t *taken; /* one bit for each site: a keypoint has settled there */
  size_t taken_words;
} ScintPyramid;

typedef struct {
  int octave; /* an index into ScintPyramid.octaves */
  int x, y, layer;
} ScintSite;

typedef struct {
  float x, y, layer; /* from the site to the vertex of the fitted quadratic */
  float response;
  bool on_edge;
} ScintFit;

/* Reflects without repeating the edge, as often as needed. */
SCINT_INLINE int scint_mirror(int index, int size) {
  while (index < 0 || index >= size)
    index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

SCINT_INLINE float *scint_level_row(const ScintOctave *octave, int level, int y) {
  return octave->levels + level * octave->level_size + (size_t)y * octave->pitch;
}

SCINT_INLINE float scint_sift_gain(const ScintResultsHeader *range) {
  return range->high > range->low ? 255 / (range->high - range->low) : 0;
}

/* An input sample on the scale 0..255. What is no measurement counts as black. */
SCINT_INLINE float scint_sift_scale(float value, float low, float gain, float invalid) {
  return scint_is_valid(value, invalid) ? (value - low) * gain : 0;
}

/* Sample `index` of a doubled axis lies between two of the input, `weight` of the way along. */
typedef struct {
  int before, after;
  float weight;
} ScintDoubling;

SCINT_INLINE ScintDoubling scint_doubling(ScintUpscale upscale, int index, int size) {
  const int quarters =
      scint_clamp(2 * index - (upscale == SCINT_UPSCALE_LEGACY), 0, 4 * (size - 1));
  const ScintDoubling doubling = {quarters / 4, (quarters + 3) / 4, (float)(quarters % 4) / 4};
  return doubling;
}

SCINT_INLINE float scint_blend(float a, float b, float weight) {
  return a + weight * (b - a);
}

/* The 3 x 3 x 3 differences of Gaussians around a site, as [layer][y][x]. */
typedef struct {
  float at[3][3][3];
} ScintCube;

SCINT_INLINE ScintCube scint_cube_at(const ScintPyramid *pyramid, ScintSite site) {
  const ScintOctave *octave = &pyramid->octaves[site.octave];
  ScintCube cube;
  for (int l = 0; l < 3; l++)
    for (int y = 0; y < 3; y++) {
      const float *lower = scint_level_row(octave, site.layer + l - 1, site.y + y - 1) + site.x - 1;
      for (int x = 0; x < 3; x++)
        cube.at[l][y][x] = lower[octave->level_size + x] - lower[x];
    }
  return cube;
}

SCINT_INLINE bool scint_is_extremum(const ScintCube *cube, float threshold) {
  const float centre = cube->at[1][1][1];
  int below = 0, above = 0;
  for (int l = 0; l < 3; l++)
    for (int y = 0; y < 3; y++)
      for (int x = 0; x < 3; x++) {
        below += cube->at[l][y][x] < centre;
        above += cube->at[l][y][x] > centre;
      }
  return (centre > threshold && below == 26) || (centre < -threshold && above == 26);
}

SCINT_INLINE ScintFit scint_fit(const ScintCube *cube, float edge) {
  const float (*d)[3][3] = cube->at;
  const float centre = d[1][1][1];
  const float gx = (d[1][1][2] - d[1][1][0]) / 2, gy = (d[1][2][1] - d[1][0][1]) / 2,
              gl = (d[2][1][1] - d[0][1][1]) / 2;
  const float xx = d[1][1][2] + d[1][1][0] - 2 * centre, yy = d[1][2][1] + d[1][0][1] - 2 * centre,
              ll = d[2][1][1] + d[0][1][1] - 2 * centre;
  const float xy = (d[1][2][2] - d[1][2][0] - d[1][0][2] + d[1][0][0]) / 4,
              xl = (d[2][1][2] - d[2][1][0] - d[0][1][2] + d[0][1][0]) / 4,
              yl = (d[2][2][1] - d[2][0][1] - d[0][2][1] + d[0][0][1]) / 4;

  /* The cofactors of the symmetric Hessian. */
  const float cxx = yy * ll - yl * yl, cyy = xx * ll - xl * xl, cll = xx * yy - xy * xy;
  const float cxy = xl * yl - xy * ll, cxl = xy * yl - xl * yy, cyl = xy * xl - xx * yl;
  const float determinant = xx * cxx + xy * cxy + xl * cxl;
  const float scale = determinant != 0 ? -1 / determinant : 0;

  ScintFit fit;
  fit.x = (cxx * gx + cxy * gy + cxl * gl) * scale;
  fit.y = (cxy * gx + cyy * gy + cyl * gl) * scale;
  fit.layer = (cxl * gx + cyl * gy + cll * gl) * scale;
  fit.response = fabsf(centre + (gx * fit.x + gy * fit.y + gl * fit.layer) / 2) / 255;
  fit.on_edge = !(cll > 0 && (xx + yy) * (xx + yy) * edge < (edge + 1) * (edge + 1) * cll);
  return fit;
}

SCINT_INLINE bool scint_move_within(int *position, float offset, int first, int last) {
  const float moved = (float)*position + rintf(offset);
  if (!(moved >= (float)first && moved <= (float)last))
    return false;
  *position = (int)moved;
  return true;
}

/* Whether the site is an extremum that settles as a keypoint. If so, it is moved there. */
SCINT_INLINE bool scint_refine(const ScintPyramid *pyramid, ScintSite *site, ScintFit *fit) {
  const ScintOctave *octave = &pyramid->octaves[site->octave];
  const int border = SCINT_SIFT_BORDER;
  for (int solve = 0; solve < 5; solve++) {
    const ScintCube cube = scint_cube_at(pyramid, *site);
    if (solve == 0 && !scint_is_extremum(&cube, pyramid->threshold))
      return false;
    *fit = scint_fit(&cube, pyramid->edge);
    if (fabsf(fit->x) < 0.5f && fabsf(fit->y) < 0.5f && fabsf(fit->layer) < 0.5f)
      return !fit->on_edge && fit->response * (float)pyramid->layers >= pyramid->contrast &&
             fit->response < INFINITY;
    if (!scint_move_within(&site->x, fit->x, border, octave->width - border - 1) ||
        !scint_move_within(&site->y, fit->y, border, octave->height - border - 1) ||
        !scint_move_within(&site->layer, fit->layer, 1, pyramid->layers))
      return false;
  }
  return false;
}

SCINT_INLINE size_t scint_site_index(const ScintPyramid *pyramid, ScintSite site) {
  const ScintOctave *octave = &pyramid->octaves[site.octave];
  return octave->first_site + (site.layer - 1) * octave->level_size +
         (size_t)site.y * octave->pitch + site.x;
}

SCINT_INLINE ScintSite scint_site_at(const ScintPyramid *pyramid, size_t index) {
  int o = pyramid->n_octaves - 1;
  while (pyramid->octaves[o].first_site > index)
    o--;
  const ScintOctave *octave = &pyramid->octaves[o];
  const size_t within = index - octave->first_site, pixel = within % octave->level_size;
  const ScintSite site = {o, (int)(pixel % octave->pitch), (int)(pixel / octave->pitch),
                          (int)(within / octave->level_size) + 1};
  return site;
}

/* Input pixels to one of an octave's. */
SCINT_INLINE float scint_octave_unit(const ScintPyramid *pyramid, int octave) {
  return (float)(2 << octave) / (pyramid->upscale == SCINT_UPSCALE_NONE ? 2 : 4);
}

#define SCINT_ANGLE_WORD 4

/* The numbers are not negative, so their bits sort as they do. The last word keeps what is needed
 * to find the site again. */
SCINT_INLINE ScintRanked scint_rank(const ScintPyramid *pyramid, ScintSite site,
                                    const ScintFit *fit) {
  const float unit = scint_octave_unit(pyramid, site.octave);
  /* In double, because the hosts' and the GPU's exp2f differ in the last bit. */
  const float growth =
      (float)exp2((double)(((float)site.layer + fit->layer) / (float)pyramid->layers));
  const ScintRanked ranked = {
      {~scint_float_bits(fit->response), scint_float_bits(((float)site.y + fit->y) * unit),
       scint_float_bits(((float)site.x + fit->x) * unit),
       scint_float_bits(2 * pyramid->sigma * growth * unit), scint_float_bits(-1),
       (uint32_t)(site.octave << 16 | site.layer << 8 | site.y % 2 << 1 | site.x % 2)}};
  return ranked;
}

SCINT_INLINE ScintSite scint_ranked_site(const ScintPyramid *pyramid, const ScintRanked *ranked) {
  const int last = (int)ranked->words[5];
  const float unit = scint_octave_unit(pyramid, last >> 16);
  const int x = (int)(scint_bits_float(ranked->words[2]) / unit),
            y = (int)(scint_bits_float(ranked->words[1]) / unit);
  const ScintSite site = {last >> 16, x + ((x ^ last) & 1), y + ((y ^ last >> 1) & 1),
                          last >> 8 & 255};
  return site;
}

SCINT_INLINE ScintKeypoint scint_ranked_keypoint(const ScintPyramid *pyramid,
                                                 const ScintRanked *ranked) {
  const uint32_t *words = ranked->words;
  const ScintKeypoint keypoint = {
      scint_bits_float(words[2]),  scint_bits_float(words[1]),
      scint_bits_float(words[3]),  scint_bits_float(words[SCINT_ANGLE_WORD]),
      scint_bits_float(~words[0]), (int)(words[5] >> 16) - (pyramid->upscale != SCINT_UPSCALE_NONE),
      (int)(words[5] >> 8 & 255)};
  return keypoint;
}

SCINT_INLINE bool scint_lies_on_measurement(const ScintPyramid *pyramid, const ScintImage *image,
                                            const ScintRanked *ranked) {
  const ScintKeypoint keypoint = scint_ranked_keypoint(pyramid, ranked);
  return scint_is_valid(scint_image_at(image, (int)rintf(keypoint.x), (int)rintf(keypoint.y)),
                        pyramid->invalid);
}
