/* A git diff as text for models. */
#ifndef CONTEXT_DIFF_H
#define CONTEXT_DIFF_H

#include "context/git.h"

struct diff {
    const char *text;
    const char *encoding; /* "WINDOWS-1252" if any line was, else "UTF-8" */
    size_t bytes;         /* as git gave it */
};

/*
 * The changes from commit `base` to commit `head`, or to the working tree's tracked files if that
 * is NULL. No change at all is an error, and so is a diff of more than `limit` bytes.
 */
const struct diff *diff_load(const struct git *git, const char *base, const char *head,
                             size_t limit, struct error *err);

#endif
