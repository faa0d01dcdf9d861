#pragma once

#include "harness/sim/machine/machine.h"

/* Fills in a function's Code. What cannot be simulated becomes an op that faults if it runs. */
void translate(Kernel *kernel, Code *code);
