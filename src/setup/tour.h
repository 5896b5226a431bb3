/* What install and uninstall share: one pass over the hosts' files, under a lock. */
#ifndef SETUP_TOUR_H
#define SETUP_TOUR_H

#include "setup/install.h"
#include "setup/survey.h"

struct tour {
    struct arena *arena;
    const struct install_options *options;
    const char *home;
    struct server server;
    struct record *record;
    json_t *result;
    json_t *visited; /* {key and real path: the row of the host that had it first} */
};

/* Changes one file and fills in its row. It gives what document_save() gave, or -1. */
typedef int tour_step(struct tour *tour, const struct survey *survey, json_t *row,
                      struct error *err);

/* Checks the hosts' names and takes the lock, which lasts as long as the arena. */
struct tour *tour_begin(struct arena *arena, const char *home,
                        const struct install_options *options, json_t *result, struct error *err);

/* Whether the user named this host, or else named none and it is `here`. */
bool tour_includes(const struct tour *tour, const struct host *host, bool here);

/* Runs a step on a file, again if the file changed meanwhile. A row with no action is dropped. */
void tour_visit(struct tour *tour, const struct host *host, const char *path, tour_step *step);

/* The same for a file that holds no servers, which the step reads for itself. */
typedef int tour_editor(struct tour *tour, const char *path, const void *data, json_t *row,
                        struct error *err);

/* The row goes in that `list` of the result. False if the file had to be left alone. */
bool tour_edit(struct tour *tour, const char *list, const struct host *host, const char *path,
               tour_editor *edit, const void *data);

/* Adds a sentence to the `notes` of a row. */
void tour_note(json_t *row, const char *format, ...) PRINTF(2);

#endif
