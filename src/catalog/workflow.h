/* Workflows as settings: their shape, their limits, and where each was written. */
#ifndef CATALOG_WORKFLOW_H
#define CATALOG_WORKFLOW_H

#include "catalog/catalog.h"
#include "catalog/config_check.h"

enum {
    WORKFLOW_LIMIT = 100,
    WORKFLOW_STAGE_LIMIT = 20,
    WORKFLOW_CONSULTANT_LIMIT = 20, /* in one stage */
};

/* Whether a file's `workflows` can be laid over `below`. A fault's keys start at "workflows". */
bool workflows_check(struct arena *arena, const json_t *workflows, const json_t *below,
                     struct config_fault *fault);

/*
 * Lays checked workflows over the catalogue's. One that has stages replaces its namesake whole.
 * `path` is their file, and `under` the key there that holds "workflows", or NULL.
 */
void workflows_add(struct catalog *catalog, const json_t *workflows, const char *path,
                   const char *under);

/* An unknown name is an ERROR_INVALID_INPUT with near matches. */
const json_t *workflow_find(const struct catalog *catalog, const char *name, struct error *err);

/* The file that gave a workflow its stages, or NULL for one that is built in. */
const char *workflow_file(const struct catalog *catalog, const char *name);

/* Puts the file, line, workflow, stage and consultant (both from 0) in front of the message. */
void workflow_blame(const struct catalog *catalog, const char *name, size_t stage,
                    size_t consultant, struct error *err);

/* A consultant is a name, or {alias, prompt, label}. */
const char *workflow_alias(const json_t *consultant);

#endif
