/* What the timing libcuda.so exports beside the driver's functions. A kernel's main program looks
   it up by name, and calls it from a thread on which the device's context is current. */
#pragma once

typedef struct {
  /* Evicts the L2 cache, and waits until that is done. */
  void (*flush)(void);
  /* Times the launches that follow. The first of them finds the L2 cache cold. */
  void (*start)(void);
  /* Waits for those launches, and reports each on the channel. */
  void (*stop)(void);
} Timer;

extern const Timer lockstep_timer;
