/*
 * A way of consulting models. Each call of one is a run: see engine/run.h. A new one is a file that
 * ends with its `struct op`, as panel.c does, and a row in ops/table.def.
 */
#ifndef METHODS_METHOD_H
#define METHODS_METHOD_H

#include "catalog/catalog.h"
#include "context/roots.h"
#include "engine/run.h"
#include "knowledge/library.h"
#include "methods/params.h"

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

    /*
     * Does the work and fills `outcome`, most important field first. A resume calls it again.
     * `consult show` and the web app present its `synthesis`, and the answers in its `manifest`.
     */
    int (*execute)(struct run *run, const json_t *inputs, json_t *outcome, struct error *err);
};

/* For the methods that are built on these. */
extern const struct method method_consult, method_ask;

#endif
