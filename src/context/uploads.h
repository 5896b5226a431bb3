/*
 * Files that a browser has sent, which wait in the home folder until they are used. A run and the
 * library each keep their own copy of the text, so nothing depends on an upload for long.
 */
#ifndef CONTEXT_UPLOADS_H
#define CONTEXT_UPLOADS_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* `name` may be any text. Gives the file's path, whose last part is that name made safe. */
const char *upload_save(struct arena *arena, const char *home, const char *name, const char *bytes,
                        size_t length, struct error *err);

/* Fails unless upload_save() gave this path, and the file is still there. */
int upload_check(struct arena *arena, const char *home, const char *path, struct error *err);

/* For a path that has passed that check. */
void upload_discard(struct arena *arena, const char *path);

/* Removes those that have waited for a day, or all that are older than `age_ms` if that is less. */
void uploads_sweep(struct arena *arena, const char *home, int64_t age_ms);

#endif
