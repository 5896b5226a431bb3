/* The files of a change as numbered lines: what reviewers are shown, and are checked against. */
#ifndef METHODS_REVIEW_SOURCE_H
#define METHODS_REVIEW_SOURCE_H

#include "base/json.h"

struct line {
    char mark;        /* ' ', '+' or '-' */
    int64_t number;   /* a removed line has that of the line now in its place */
    const char *text; /* not NUL-ended */
    size_t length;
};

struct source {
    const char *path, *old_path, *status; /* see context/change.h */
    struct line *lines;
    size_t count;
    int64_t last_number;
    bool is_deleted; /* its lines then have the numbers that they used to have */
};

struct sources {
    struct source *list;
    size_t count;
    const char *withheld; /* a folder from which no other file may be read, or NULL */
    const json_t *staged; /* the snapshot that other files are read from, or NULL for the disk */
};

/* One of change_load()'s `files`, which must outlive the result. */
struct source source_read(struct arena *arena, const json_t *file);
struct sources sources_read(struct arena *arena, const json_t *files);

/* A file that the change leaves alone, from its plain text. */
struct source source_unchanged(struct arena *arena, const char *path, const char *text);

#endif
