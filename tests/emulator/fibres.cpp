/* Runs a kernel's threads as fibres, block by block. The caller holds the runtime's lock. */

#include <cstdio>
#include <ucontext.h>
#include <vector>

#include "cuda_runtime.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

constexpr int MAX_THREADS = 1024;
constexpr size_t STACK_BYTES = 64 << 10;
constexpr size_t GUARD_BYTES = 256;
constexpr unsigned char POISON = 0x7b;

enum class State { READY, AT_WARP_BARRIER, AT_BLOCK_BARRIER, DONE };

using Jump = void *[5];

struct Fibre {
  Jump resume;
  bool started;
  State state;
  dim3 index;
  int exchanges;
  uint32_t mail[2]; /* two, so that one barrier for each exchange is enough */
};

Fibre fibres[MAX_THREADS];
alignas(16) char stacks[MAX_THREADS][STACK_BYTES];
alignas(16) unsigned char shared[(99 << 10) + GUARD_BYTES];
Jump scheduler;
int current;
const std::function<void()> *body;

[[noreturn]] void fail(const char *what) {
  fprintf(stderr, "emulator: %s in block (%u, %u)\n", what, blockIdx.x, blockIdx.y);
  abort();
}

/* Unlike swapcontext, these jumps make no system call. Unlike longjmp, neither the C library nor a
 * sanitizer objects to their changing stacks. */
[[gnu::noipa]] void jump_to(Jump target) {
  __builtin_longjmp(target, 1);
}

[[gnu::noipa]] void yield(State state) {
  fibres[current].state = state;
  if (!__builtin_setjmp(fibres[current].resume))
    jump_to(scheduler);
}

void fibre_main() {
  for (;;) {
    (*body)();
    yield(State::DONE);
  }
}

[[gnu::noipa]] void start(int index) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {stacks[index], 0, STACK_BYTES};
  makecontext(&context, fibre_main, 0);
  fibres[index].started = true;
  setcontext(&context);
}

[[gnu::noipa]] void resume(int index) {
  current = index;
  threadIdx = fibres[index].index;
  if (__builtin_setjmp(scheduler))
    return;
  if (fibres[current].started)
    jump_to(fibres[current].resume);
  start(current);
}

/* Runs a warp until all its lanes are done or at a block barrier. Says whether any are the latter.
 */
bool run_warp(int first, int count, bool backwards) {
  for (;;) {
    int at_warp_barrier = 0, at_block_barrier = 0;
    for (int i = 0; i < count; i++) {
      const int index = first + (backwards ? count - 1 - i : i);
      if (fibres[index].state != State::DONE)
        resume(index);
      at_warp_barrier += fibres[index].state == State::AT_WARP_BARRIER;
      at_block_barrier += fibres[index].state == State::AT_BLOCK_BARRIER;
    }
    if (at_warp_barrier == 0)
      return at_block_barrier > 0;
    if (at_block_barrier > 0)
      fail("a warp is split between two kinds of barrier");
  }
}

/* The order changes from block to block, so that a missing barrier shows in either direction. */
void run_block(int threads, bool backwards) {
  for (int i = 0; i < threads; i++) {
    fibres[i].state = State::READY;
    fibres[i].exchanges = 0;
  }
  const int warps = (threads + 31) / 32;
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (int i = 0; i < warps; i++) {
      const int first = 32 * (backwards ? warps - 1 - i : i);
      waiting |= run_warp(first, std::min(32, threads - first), backwards);
    }
  }
}

} // namespace

void run_grid(const std::function<void()> &thread, dim3 blocks, dim3 threads, size_t shared_bytes) {
  static bool backwards;
  const unsigned count = threads.x * threads.y * threads.z;
  body = &thread;
  gridDim = blocks;
  blockDim = threads;
  for (unsigned i = 0; i < count; i++)
    fibres[i].index = {i % threads.x, i / threads.x % threads.y, i / threads.x / threads.y};
  for (unsigned i = 0; i < blocks.x * blocks.y * blocks.z; i++) {
    blockIdx = {i % blocks.x, i / blocks.x % blocks.y, i / blocks.x / blocks.y};
    memset(shared, POISON, shared_bytes + GUARD_BYTES);
    backwards = !backwards;
    run_block(int(count), backwards);
    if (std::count(shared + shared_bytes, shared + shared_bytes + GUARD_BYTES, POISON) !=
        GUARD_BYTES)
      fail("a write past the end of shared memory");
  }
}

void *dynamic_shared() {
  return shared;
}
int lane() {
  return current % 32;
}

uint32_t exchange(uint32_t value, int source) {
  const int slot = fibres[current].exchanges++ % 2;
  fibres[current].mail[slot] = value;
  yield(State::AT_WARP_BARRIER);
  return source < 0 || source >= 32 ? value : fibres[current / 32 * 32 + source].mail[slot];
}

} // namespace emulator

void __syncthreads() {
  emulator::yield(emulator::State::AT_BLOCK_BARRIER);
}
void __syncwarp() {
  emulator::yield(emulator::State::AT_WARP_BARRIER);
}
