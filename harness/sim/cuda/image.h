/* A cubin or code object, and what lockstep-cc embedded for it. The IR is what runs; the image says
   which kernels and variables hardware would find. */
#pragma once

#include "common/embedded.h"

#include <glib.h>
#include <jansson.h>

/* The set of the names of the functions or variables that an image defines. */
GHashTable *image_symbols(const void *image, const EmbeddedImage *note);

/* What the back end found for each kernel; NULL if that cannot be read. */
json_t *embedded_resources(const EmbeddedImage *note);
