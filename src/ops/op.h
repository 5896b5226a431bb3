/* The table of operations: all that consult can do, whichever front end asks. */
#ifndef OPS_OP_H
#define OPS_OP_H

#include "ops/param.h"

struct method;
struct op_call;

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
    const char *group;                 /* "panels"; "runs" is always on */
    const char *summary;               /* one line, for people */
    const char *description;           /* for agents: when to use it, and when not */
    const struct param *const *params; /* NULL-ended */
    unsigned flags;

    /* Exactly one is set: the method that each call runs, or a handler that fills `result`. */
    const struct method *method;
    int (*handler)(struct op_call *call, json_t *result, struct error *err);
};

/* In a stable order, and NULL-ended. */
extern const struct op *const ops[];

/* An unknown name is an ERROR_INVALID_INPUT with near matches. */
const struct op *op_find(const char *name, struct error *err);

#endif
