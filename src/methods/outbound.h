/* What a run may read: the folder where advisors work. */
#ifndef METHODS_OUTBOUND_H
#define METHODS_OUTBOUND_H

#include "methods/method.h"

/*
 * The real path of the `cwd` argument, else of the working directory. A remote caller's must be
 * within the trusted roots, and so must any agent's if the user has set them.
 */
const char *outbound_folder(const struct setup *setup, struct error *err);

/* A folder with nothing in it, for advisors that have no project to read. */
const char *outbound_empty_folder(const struct setup *setup, struct error *err);

#endif
