/* What a run may read and send: the folder where advisors work, and screening for secrets. */
#ifndef METHODS_OUTBOUND_H
#define METHODS_OUTBOUND_H

#include "methods/method.h"

/*
 * The real path of the `cwd` argument, else of the working directory. If the user has set trusted
 * roots, an agent's must be within them.
 */
const char *outbound_folder(const struct setup *setup, struct error *err);

/* A folder with nothing in it, for advisors that have no project to read. */
const char *outbound_empty_folder(const struct setup *setup, struct error *err);

/*
 * `text` without consult's own keys and, unless the setting `redact_secrets` is false, without
 * other secrets. Lines keep their numbers. Each find is added to the array `found` as {kind, line}.
 */
const char *outbound_screen(const struct setup *setup, const char *text, json_t *found);

#endif
