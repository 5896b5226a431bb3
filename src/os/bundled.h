/*
 * The libraries that a wheel or an npm package carries (scripts/bundle/). Each is renamed with a
 * prefix, so that a program that embeds consult neither gets ours nor hands us its own.
 */
#ifndef OS_BUNDLED_H
#define OS_BUNDLED_H

#define BUNDLED_FOLDER "lib/consult" /* under the prefix that has bin/consult */

/* dlopen() of the carried copy of a library's file, or NULL if there is none. */
void *bundled_open(const char *file, int mode);

#endif
