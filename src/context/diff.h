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

/* The id of the commit that `name` stands for. Unlike a name, an id can never be an option. */
const char *diff_commit(const struct git *git, const char *name, struct error *err);

struct comparison {
    const char *from, *to; /* ids; a NULL `to` is the working tree's tracked files */
    bool is_staged;        /* or, with this, the index */
    const char *format[3]; /* git's options for what to print */
    const char *paths[2];  /* none for everything */
};

/* Git's own output, with paths relative to `git->visible`. */
const struct process_result *diff_compare(const struct git *git, const struct comparison *what,
                                          size_t limit, struct error *err);

/* Fails if comparing `from` with the working tree would read a file outside it. */
int diff_check_names(const struct git *git, const char *from, size_t limit, struct error *err);

/* A patch as UTF-8 with LF line ends. */
const struct diff *diff_decode(struct arena *arena, const char *bytes, size_t length);

struct hunks {
    const char *status; /* added, changed or deleted */
    const char *text;   /* their lines, each led by ' ', '+' or '-' */
};

/* What a patch does to the first file in it. */
struct hunks diff_hunks(struct arena *arena, const struct diff *diff);

#endif
