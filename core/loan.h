/* Frames in other people's device memory, and copies between them and our blocks. */
#pragma once

#include "core/block.h"

typedef struct {
  ScintPlanes planes;
  size_t n_planes;
  size_t bytes[SCINT_MAX_PLANES]; /* that may be touched, from each plane's start */
  int width, height;
  bool in_arrays;      /* the planes are CUDA arrays, without pitch or bytes */
  bool in_our_context; /* for certain; otherwise the driver is asked */
  ScintFence *ready;   /* owned */
  GDestroyNotify give_back;
  void *data;
} ScintLoan;

/* Refuses a loan that is too small for the frame. */
bool scint_loan_check(const ScintLoan *loan, const ScintFormat *format, const ScintLayout *shape,
                      GError **error);

/* Whether kernels in the queue may use the planes where they lie. */
bool scint_loan_suits_kernels(const ScintLoan *loan, const ScintLayout *shape, ScintQueue *queue);

/* Gives it back now. A zeroed loan is left alone. */
void scint_loan_end(ScintLoan *loan);

/* Gives a fresh block the loan's contents, and ends the loan once the GPU has read them, from any
 * thread and whatever this returns. If `may_borrow`, the block avoids the copy where it can: the
 * loan then lasts as long as the block, which nobody may write to. `queue` is on a GPU. */
bool scint_block_fill(ScintBlock *block, ScintQueue *queue, ScintLoan *loan, bool may_borrow,
                      GError **error);

/* Returns when the copy is complete. The loan is not in arrays. */
bool scint_block_copy_to(ScintBlock *block, ScintQueue *queue, const ScintLoan *loan,
                         GError **error);
