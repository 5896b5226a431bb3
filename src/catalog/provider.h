/* A place that serves models: a row of the catalogue, with its URL and key looked up. */
#ifndef CATALOG_PROVIDER_H
#define CATALOG_PROVIDER_H

#include "base/json.h"

struct advisor;
struct catalog;
struct host_link;

/* In order of how far the user's text travels. */
enum privacy {
    PRIVACY_LOCAL,
    PRIVACY_FIRST_PARTY,
    PRIVACY_AGGREGATOR
};

/* By value, and NULL-ended. */
extern const char *const privacy_names[];

#define KEY_FROM_ENVIRONMENT "environment"
#define KEY_FROM_VAULT "stored"

struct provider {
    const char *name;
    const char *wire;        /* anthropic, responses, chat or gemini; NULL for an agent CLI */
    const char *base_url;    /* with no trailing slash; NULL if the user has yet to give one */
    const char *key;         /* NULL if there is none */
    const char *key_name;    /* the variable that holds the key, or should; NULL if it takes none */
    const char *key_from;    /* one of the two above, or the file that set the variable */
    const char **key_names;  /* every variable that may hold it, NULL-ended */
    const char *key_problem; /* why its stored key cannot be read; no other route may stand in */
    enum privacy privacy;
    int concurrency;
    const struct advisor *advisor; /* for an agent CLI, which has no URL or key here; else NULL */
    bool is_hosted;                /* Pi makes its calls, so it has no URL, key or row here */
    struct host_link *link;        /* the way to Pi, if Pi started consult */
    const json_t *row;             /* the whole row, for its quirks: see docs/panellists.md */
};

/* NULL if the catalogue has no such provider. The catalogue owns the result. */
const struct provider *provider_find(struct catalog *catalog, const char *name);

/* The same for a whole id, a CLI's or Pi's too, setting `*model` to the rest of it. */
const struct provider *provider_of_id(struct catalog *catalog, const char *id, const char **model);

/* The first provider that takes its key from a variable, or NULL. */
const struct provider *provider_of_variable(struct catalog *catalog, const char *variable);

/*
 * The headers that carry its key, and its row's extra ones, owned by the arena. The key goes in the
 * row's `key_header`, else in `usual_header`, else if that is NULL as a bearer token.
 */
json_t *provider_headers(struct arena *arena, const struct provider *provider,
                         const char *usual_header);

/* Where its key came from, as a phrase: "the environment". */
const char *provider_key_place(const struct provider *provider);

/* Sentences on how to give it a key, and a better key than the one it has. */
const char *provider_key_advice(struct arena *arena, const struct provider *provider);
const char *provider_rekey_advice(struct arena *arena, const struct provider *provider);

/* NULL if it can be called. Otherwise a sentence that says what to set. */
const char *provider_lack(struct arena *arena, const struct provider *provider);

#endif
