/* The user's web browser. */
#ifndef OS_BROWSER_H
#define OS_BROWSER_H

#include "base/error.h"

/*
 * Opens a URL, or a file by its absolute path, with the first command in $BROWSER that is
 * installed, or else the system's opener. The browser is silenced, never waited for, and outlives
 * us. Other users can read `target` on its command line. It fails only if there is nothing to
 * start.
 */
int browser_open(const char *target, struct error *err);

#endif
