/* No profiler watches the emulator. */
#pragma once

inline void nvtxRangePushA(const char *) {}
inline void nvtxRangePop() {}
