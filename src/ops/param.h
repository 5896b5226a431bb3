/* An operation's arguments: one description gives their checks, JSON Schema and command help. */
#ifndef OPS_PARAM_H
#define OPS_PARAM_H

#include "base/json.h"

enum param_type {
    PARAM_STRING,
    PARAM_INTEGER,
    PARAM_NUMBER,
    PARAM_BOOLEAN,
    PARAM_STRINGS,     /* an array of names */
    PARAM_TEXTS,       /* an array of sentences, in which a comma is only a comma */
    PARAM_MODELS,      /* an array of names or {model, stance, slug} */
    PARAM_ATTACHMENTS, /* an array of paths or objects: see context/attachment.h */
    PARAM_ID,          /* a string, for which a number will do */
    PARAM_MOVES,       /* an array of {documentId, folder} */
    PARAM_MAP,         /* an object whose values are strings */
};

struct param {
    const char *name;
    enum param_type type;
    bool required;
    const char *help; /* for people: command help and the reference */
    const char *hint; /* for agents, who pay for each byte; NULL if the name says it all */
    bool is_common;   /* many tools take it, so only one of them spells it out to agents */
    bool is_secret;   /* no error quotes it, and no command line may carry it */
    const char *const *choices; /* NULL-ended, or NULL for any string */
    double min, max;            /* of a number, or of an array's length; both 0 for no bounds */
};

/*
 * Checks `args` (an object, or NULL) against a NULL-ended list, and returns a clean copy that the
 * arena owns. Null counts as absent. A string is accepted for any type: a number, true or false,
 * JSON, one attachment, names with commas between, or `key=value` pairs with commas between.
 */
json_t *params_check(struct arena *arena, const struct param *const *params, const json_t *args,
                     struct error *err);

/*
 * A new JSON Schema, within the subset that every MCP host accepts. Unless it is `in_full`, common
 * parameters have no hint and show their short form. Either form is always accepted.
 */
json_t *params_schema(const struct param *const *params, bool in_full);

/* The same for programs, without that restraint: with bounds, both forms, and all of the help. */
json_t *params_schema_exact(const struct param *const *params);

#endif
