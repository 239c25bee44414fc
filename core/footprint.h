/* A mask, taken apart into the form in which back ends apply it. */
#pragma once

#include "core/image.h"
#include "core/mask.h"

G_BEGIN_DECLS

/* A piece and its halo must fit in a GPU's shared memory. */
#define SCINT_PIECE_WIDTH 64
#define SCINT_PIECE_LEVELS 7 /* runs of 1, 2, 4 ... 64 */

SCINT_INLINE int scint_piece_height(ScintSample sample) {
  return sample == SCINT_F64 ? 30 : 64;
}

/* Offsets from the output pixel. */
typedef struct {
  int left, top, width, height;
} ScintBox;

/* Where a run starts, from the corner of its piece. */
typedef struct {
  int x, y;
} ScintTap;

/* A tap of level k stands for 2^k set entries in a row. Any run is two overlapping taps, and the
 * table of level k + 1 comes from that of level k in one step. */
typedef struct {
  ScintBox box;
  int levels;
  int first_tap[SCINT_PIECE_LEVELS + 1];
} ScintPiece;

/* Either a solid box that holds the origin, or any number of pieces. */
typedef struct ScintFootprint {
  bool solid;
  ScintBox box;
  GArray *pieces, *taps;
} ScintFootprint;

typedef enum {
  SCINT_KEEP_RESULT,
  SCINT_RESULT_MINUS_OTHER,
  SCINT_OTHER_MINUS_RESULT
} ScintSubtraction;

/* Unsigned samples saturate at 0. */
#define SCINT_DIFFERENCE(saturates, a, b) ((saturates) && (a) < (b) ? 0 : (a) - (b))

/* One erosion or dilation by one footprint. `to` must be neither `from` nor `other`. */
typedef struct ScintSweep {
  bool dilate;
  ScintImage from, to;
  bool merge; /* what `to` already holds takes part in the minimum or maximum */
  ScintSubtraction subtraction;
  ScintImage other;
} ScintSweep;

#define SCINT_MAX_FOOTPRINTS 2

/* The footprints whose union is the mask. Returns how many there are. */
int scint_footprints_init(ScintFootprint footprints[SCINT_MAX_FOOTPRINTS], const ScintMask *mask,
                          ScintSample sample);
void scint_footprint_clear(ScintFootprint *footprint);

G_END_DECLS
