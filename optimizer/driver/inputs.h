/* Finds the device code in the files of a link. */
#pragma once

#include "optimizer/driver/words.h"

/* Every DeviceInput in the objects and archives that a linker command names, in order. */
GPtrArray *find_device_inputs(const Words *linker);
