/* The contract between an element and the work that it does. */
#pragma once

#include "core/kinds.h"
#include "core/picture.h"
#include "core/view.h"
#include "core/workspace.h"

G_BEGIN_DECLS

/* For an operator that gathers frames into a volume, and then gives a frame for each view of it. */
typedef struct {
  int slices, views; /* both 0 for any other */
  const double *degrees;
  bool loops; /* the last volume keeps turning after the stream's end */
} ScintTurn;

/* The first member of each operator's own plan. A plan is read-only once made. */
typedef struct {
  ScintFormat in, out;
  bool passes_frame; /* the input goes downstream, and there is no output picture */
  bool reads_once;   /* in one pass, so that uncached memory is as good as a copy of it */
  bool sequential;   /* a frame depends on the one before, so they cannot overlap */
  int run_ahead; /* jobs that may be queued beyond the usual, where a few take most of the time */
  size_t results_size; /* bytes, header included; 0 for no results */
  ScintTurn turn;
} ScintPlan;

/* One frame's work. All pointers are into the device's memory. */
typedef struct {
  ScintPicture in, out;
  ScintResultsHeader *results;
  ScintResults lists[SCINT_LIST_KINDS]; /* from upstream, if the element asks */
  uint64_t index;                       /* frames since the last start, flush or new plan */
  int number; /* in a turn: of the slice if there is an input, else of the view */
} ScintJob;

typedef struct {
  bool gives_frame;
  GError *warning; /* for the caller to report and free */
} ScintVerdict;

typedef struct {
  size_t plan_size;

  /* Validates the settings and makes every decision. The plan comes zeroed but for its formats, of
   * which it may change the output's size. */
  bool (*plan)(ScintPlan *plan, const void *settings, GError **error);

  /* Optional; also called after a failed `plan`. */
  void (*clear_plan)(ScintPlan *plan);

  /* Allocates all that `run` needs. There is one state for each frame that may be in flight. */
  void *(*prepare)(const ScintPlan *plan, ScintWorkspace *workspace);

  void (*run)(void *state, ScintQueue *queue, const ScintJob *job);

  /* The rest are optional, and for sequential plans. This decides whether a frame's job has an
   * output. */
  bool (*admit)(void *state, const ScintArrival *arrival, ScintVerdict *verdict, GError **error);

  /* The same at the stream's end, for a last job that has no input. */
  void (*conclude)(void *state, ScintVerdict *verdict);

  /* Forgets the stream so far. */
  void (*restart)(void *state);

  /* With a turn, jobs have either an input or an output. This takes those with an input. */
  void (*gather)(void *state, ScintQueue *queue, const ScintJob *job);

  /* Takes what it can use from an idle state on the same device, with frames of the same size and
   * volumes of as many slices. */
  void (*inherit)(void *state, ScintQueue *queue, const void *old_state);
} ScintOperator;

G_END_DECLS
