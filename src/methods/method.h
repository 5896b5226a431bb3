/* A way of consulting models. Each call of one is a run: see engine/run.h. */
#ifndef METHODS_METHOD_H
#define METHODS_METHOD_H

#include "catalog/catalog.h"
#include "context/roots.h"
#include "engine/run.h"
#include "knowledge/library.h"

/* What a method may look at before its run begins. */
struct setup {
    struct arena *arena;
    struct catalog *catalog;
    struct store *store;
    const struct library *library; /* the project's documents */
    const struct roots *roots;     /* NULL when the caller is the user */
    const json_t *args;            /* already checked against the operation's parameters */
    const char *thread_id;         /* the caller's session, if its host named that in the call */
};

struct method {
    /*
     * Turns arguments into `inputs`: everything from outside that the run will depend on, such as
     * who is on the panel, at what prices, and the attachments' text. Nothing is spent yet.
     */
    int (*resolve)(const struct setup *setup, json_t *inputs, struct error *err);

    /* Does the work and fills `outcome`, most important field first. A resume calls it again. */
    int (*execute)(struct run *run, const json_t *inputs, json_t *outcome, struct error *err);
};

extern const struct method method_panel;
extern const struct method method_consult;
extern const struct method method_synthesise;
extern const struct method method_ask, method_ask_many, method_review, method_ping;
extern const struct method method_refine, method_sequence, method_vote, method_eval;
extern const struct method method_delphi, method_workflow;

#endif
