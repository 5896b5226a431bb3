/* Agent CLIs as panellists: what the layers above use of them. */
#ifndef BACKENDS_AGENTS_AGENTS_H
#define BACKENDS_AGENTS_AGENTS_H

#include "backends/backend.h"
#include "catalog/advisor.h"
#include "catalog/catalog.h"

extern const struct backend agents_backend;
extern const struct advisor_finder agents_finder;

/* Their names: "claude, codex or grok". */
extern const char agents_in_words[];

/* The models that the account can use, as far as the CLI will say: a new array of strings. */
json_t *agents_models(const struct advisor *advisor);

/* A session of the user's own, as a fork of it would find it. */
struct original {
    const char *model; /* the one that it last spoke with, or NULL */
    int64_t tokens;    /* how long its conversation is, or 0 if that is not known */
};

/* Fails if it cannot be forked, and `original` is then filled in as far as it can be. */
int agents_look_at(struct catalog *catalog, const char *agent, const char *session,
                   struct original *original, struct error *err);

/* How the user signs it in: "run `codex login`". */
const char *agents_sign_in(const struct advisor *advisor);

/*
 * Notes in the home folder where each CLI on this PATH lives, with its Node and the variables that
 * move its settings, for servers that hosts start with a bare PATH and environment. A second call
 * with nothing new writes nothing.
 */
int agents_record_places(struct catalog *catalog, struct error *err);

/* Whether this process was started, at any remove, by an advisor. */
bool agents_are_above(void);

/* The variable or program which shows that any agent started this process, or NULL. */
const char *agents_sign_of_one(void);

#endif
