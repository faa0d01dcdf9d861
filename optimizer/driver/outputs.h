/* What a link writes beside the program. */
#pragma once

#include "optimizer/driver/image.h"

/* The first architecture goes to FILE, and any other to FILE.ARCH. */
void save_device_ir(const char *file, const GPtrArray *images);

/* Joins the LockstepReport of each image into one, with the back end's registers. */
void save_report(const Options *options, const GPtrArray *reports, const GPtrArray *images);
