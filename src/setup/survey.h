/* What a host's file holds now, and what would be left of it without consult. Nothing here writes.
 */
#ifndef SETUP_SURVEY_H
#define SETUP_SURVEY_H

#include "setup/entry.h"
#include "setup/record.h"

struct survey {
    struct arena *arena;
    const struct host *host;
    const char *path;
    const struct record *record;
    const json_t *receipt; /* NULL if install has not been here */
    struct document *document;
    json_t *servers;      /* by name, or NULL */
    json_t *ours;         /* the entry called consult, if it is ours */
    json_t *predecessors; /* {entry's name: tool} for the tools that consult replaces */
    const char
        *extension; /* such a tool that is no server, but an extension of the host; or NULL */
};

struct survey *survey_take(const struct record *record, const struct server *server,
                           const struct host *host, const char *path, struct error *err);

/* Why the name is not ours to take, with the remedy; or NULL if it is. */
const char *survey_obstacle(const struct survey *survey, bool replace);

/* A sentence for each project whose own entry, which install leaves, runs a replaced tool. */
json_t *survey_project_notes(const struct survey *survey, const struct server *server);

struct undoing {
    struct content content;
    json_t *servers;  /* as they will be */
    json_t *restored; /* the names of the replaced entries that come back, */
    json_t *stranded; /* and of those that cannot */
};

/* The original bytes if the file is as install left it; otherwise, the least edit. */
int survey_undo(const struct survey *survey, struct undoing *undoing, struct error *err);

#endif
