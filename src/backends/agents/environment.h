/* The variables that an agent CLI is started with, as a JSON object whose text may be any bytes. */
#ifndef BACKENDS_AGENTS_ENVIRONMENT_H
#define BACKENDS_AGENTS_ENVIRONMENT_H

#include "catalog/catalog.h"

/*
 * Our own, less every key or other secret, and less what ties a process to the agent session that
 * started consult. The rest stays, since proxies, certificates and version managers need it.
 */
json_t *environment_inherit(struct catalog *catalog);

/* Whether a variable is named as secrets are. */
bool environment_names_secret(const char *name);

/* NULL when it is unset or blank. */
const char *environment_get(const json_t *env, const char *name);

/* A NULL value removes it. */
void environment_set(json_t *env, const char *name, const char *value);

/* NULL-ended "NAME=value" entries. */
const char **environment_list(struct arena *arena, json_t *env);

#endif
