/* An agent CLI that may change files: an attempt whose `work` is set. */
#ifndef BACKENDS_AGENTS_WORKER_H
#define BACKENDS_AGENTS_WORKER_H

#include "backends/backend.h"
#include "catalog/secrets.h"

struct turn;

/* Set for everything that a worker starts, to its task's id. */
#define WORKER_VARIABLE "CONSULT_TASK"

/* The CLIs that have `confine` and `follow`, NULL-ended. */
extern const char *const worker_agents[];

struct work {
    const char *task_id;
    const char *sandbox; /* from worker_confine() */
    struct secrets secrets;

    /* `kind` is command, edit or note. The text is one short line with no key, and is lent. */
    void (*on_step)(void *data, const char *kind, const char *text);
    void *data;

    struct usage used; /* so far, for a CLI that says so as it goes */
};

struct confinement {
    const char *sandbox; /* the CLI's name for it, or NULL if none works here */
    const char *note;    /* what it holds back and what it does not, for whoever gave the task */
};

/* Finds what will hold one of those CLIs, or refuses its model. It may block briefly. */
int worker_confine(const struct advisor *advisor, struct confinement *confinement,
                   struct error *err);

/* Whether its own keeper has ended though the attempt has not, so that strays may be left. */
bool worker_is_unkept(const struct attempt *attempt);

/* For a CLI's `follow`: tells of a step, unless the text is blank. */
void worker_report(const struct turn *turn, const char *kind, const char *text);
void worker_report_edit(struct turn *turn, const char *path);

/* Words that are followed by more work were not its report, so they become a note. */
void worker_report_narration(struct turn *turn);

#endif
