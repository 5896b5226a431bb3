/* What `doctor` looks at. Nothing here calls a model, or changes a setting. */
#ifndef SETUP_CHECKS_H
#define SETUP_CHECKS_H

#include "catalog/catalog.h"

enum verdict {
    CHECK_OK,
    CHECK_NOTE,
    CHECK_FAULT
};

/* Adds {area, name, state, detail} to an array. The detail of a fault ends with its remedy. */
void checks_add(json_t *checks, const char *area, const char *name, enum verdict verdict,
                const char *detail);

/* The program, the store, libraries, keys, agent CLIs, hosts, and what is on between agents. */
void checks_run(struct catalog *catalog, json_t *checks);

#endif
