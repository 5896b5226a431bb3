/* The files of data/ and ui/, compiled into the program by cmake/embed.cmake. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H

#include <stddef.h>

struct embedded_file {
    const char *name; /* "catalog.json" for one in data/, "ui/app.js" for one in ui/ */
    const char *text;
};

extern const struct embedded_file embedded_files[];
extern const size_t embedded_file_count;

/* NULL if there is no such file. */
const char *embed_text(const char *name);

#endif
