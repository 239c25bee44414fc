/* How tests watch and steer the emulator. They find it by the symbol "scint_emulator". */
#pragma once

typedef struct {
  int devices;
  long allocations_until_failure; /* counts down; the allocation that takes it to 0 fails */
  long calls_until_failure;       /* likewise, over the calls that can fail */
  long allocations;               /* ever made */
  long live_objects;              /* allocations, streams, events and graphs */
  long live_bytes;
} ScintEmulator;
