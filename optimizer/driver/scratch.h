/* One private folder holds every temporary file, ours and those of the tools that we run. */
#pragma once

#include <glib.h>

/* Makes the folder and forks. The child returns. The parent waits, removes the folder however the
   child ends, and then ends in the same way. */
void scratch_begin(void);

/* A path in the folder, which lives as long as the process. */
const char *scratch_path(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Names an output that is being written, to be removed if the command ends now; NULL for none. */
void scratch_set_partial_output(const char *path);
