/*
 * How an operation describes itself. That yields its argument checks, its MCP tool, its HTTP route
 * and its help, once ops/table.def names it.
 */
#ifndef METHODS_OPERATION_H
#define METHODS_OPERATION_H

#include "base/json.h"

struct method;
struct op_call;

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

#define PARAMS(...) ((const struct param *const[]){__VA_ARGS__, NULL})
#define NO_PARAMS ((const struct param *const[]){NULL})

enum op_flag {
    OP_TOOL = 1 << 0,      /* offered to agents; without it, only to the user's own commands */
    OP_RUNS = 1 << 1,      /* it calls models, so it may cost money and outlast a host's patience */
    OP_READ_ONLY = 1 << 2, /* it changes none of the user's files */
    OP_IN_FULL = 1 << 3,   /* its schema explains the common parameters, for every tool */
    OP_PAGE = 1 << 4,      /* the web app may call it, as it may every tool */
    OP_OPEN_WORLD = 1 << 5, /* it is no run, and yet reaches a model */
};

struct op {
    const char *name;
    const char *title;       /* of a method: what the web app calls it, if not by its name */
    const char *group;       /* "panels"; "runs" is always on */
    const char *summary;     /* one line, for people */
    const char *description; /* for agents: when to use it, and when not */
    const struct param *const *params; /* NULL-ended */
    unsigned flags;

    /* Exactly one is set: the method that each call runs, or a handler that fills `result`. */
    const struct method *method;
    int (*handler)(struct op_call *call, json_t *result, struct error *err);
};

#endif
