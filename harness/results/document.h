/* What all of Lockstep's data files share: UTF-8 JSON, with a "format" and a "version". */
#pragma once

#include "harness/results/results.h"

#define BUILD_TIME_FORMAT "lockstep-build-time"
#define CORRECTNESS_FORMAT "lockstep-correctness"
#define SIMULATOR_SPEED_FORMAT "lockstep-simulator-speed"

enum { DOCUMENT_MIB_LIMIT = 256 };

/* Errors name the file. Given a variant, the entries of other variants may be left out unread. */
json_t *document_load(const char *path, const char *variant, GError **error);

bool document_is(const json_t *document, const char *format);

/* `path` is for the error message. */
Results *results_from_document(const json_t *document, const char *path, GError **error);

/* The files named *.json in a folder, sorted. */
GPtrArray *list_documents(const char *folder, GError **error);

/* In a document of "rows": a row's figure, or NaN; and whether a row has that text. */
double row_number(const json_t *row, const char *key);
bool row_has(const json_t *row, const char *key, const char *text);
