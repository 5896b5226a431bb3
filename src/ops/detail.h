/*
 * describe_run: everything about a stored run, arranged as its page shows it. The fields are in
 * docs/report.md. One that has nothing to say is left out, or empty.
 */
#ifndef OPS_DETAIL_H
#define OPS_DETAIL_H

#include "base/edit.h"
#include "ops/call.h"

int detail_describe(struct op_call *call, json_t *result, struct error *err);

/* The rest is for the files detail*.c. */

#define BLINDED_PREFIX "panellist-"

struct detail {
    struct arena *arena;
    struct store *store;
    struct run_record record;
    const json_t *inputs;
    const json_t *outcome; /* the run's result; NULL while it runs, and after `gc` */
    const json_t *panel;
    bool is_blinded;
    json_t *calls; /* its own and its steps' */
    json_t *out;
};

/* Adds a run's calls to `calls`. `number` is that of a sequence's step, or 0 for the run itself. */
int detail_load_calls(struct detail *detail, const struct run_record *run, int number,
                      struct error *err);

/* `timeline`, `costs` and `replies` */
int detail_add_accounts(struct detail *detail, struct error *err);

/* `rounds`, `positions` and `seating` */
void detail_add_answers(struct detail *detail);

/* `verdict`, and the fields that only some methods have */
void detail_add_findings(struct detail *detail);

/* A result's synthesis, without the shortfall and notice that it opens with. May give NULL. */
const char *detail_synthesis(struct arena *arena, const json_t *outcome);

/* A new object with those of the NULL-ended `keys` that `from` has. */
json_t *detail_pick(const json_t *from, const char *const *keys);

#endif
