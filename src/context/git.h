/*
 * A git repository that may be hostile. Its settings can name programs to run and other places to
 * read, so every command goes through git_run(), which switches the first off, on a repository from
 * git_open(), which has ruled out the second.
 */
#ifndef CONTEXT_GIT_H
#define CONTEXT_GIT_H

#include "context/roots.h"
#include "os/process.h"

struct git {
    struct arena *arena;
    const struct roots *roots;
    const char *top;        /* the working tree */
    const char *visible;    /* the part of it that may be shown: `top`, or a folder under it */
    json_t *options;        /* what comes before each command's own arguments */
    const char *index_file; /* NULL for the repository's usual one */
};

/* The repository that `path` is in. The arena owns it. */
const struct git *git_open(struct arena *arena, const struct roots *roots, const char *path,
                           struct error *err);

/* Whether the file that git calls `name` may be shown: consult's own folder can be in the tree. */
bool git_may_show(const struct git *git, const char *name);

/*
 * Runs a command that only reads, given as a NULL-ended list. Finding nothing is not a failure,
 * but an error of git's is, and so is output of more than `limit` bytes.
 */
const struct process_result *git_run(const struct git *git, const char *const *args, size_t limit,
                                     struct error *err);

/* The same for a command that prints one line, given without its end. It is "" for no answer. */
const char *git_line(const struct git *git, const char *const *args, struct error *err);

/* Runs a command that writes, and gives the little that it prints. Only exit code 0 is success. */
const char *git_change(const struct git *git, const char *const *args, struct error *err);

/* Sets one of git's settings for every later command. */
void git_override(const struct git *git, const char *key, const char *value);

#endif
