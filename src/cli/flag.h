/* A command's flags, which come from its parameters. */
#ifndef CLI_FLAG_H
#define CLI_FLAG_H

#include "ops/param.h"

struct flag {
    const char *name;        /* "--max-run-usd" */
    const char *short_name;  /* "-m", or NULL */
    const char *value_label; /* "N"; NULL for a switch, which takes no value */
    const char *help;
    const struct param *param;
    bool is_negation; /* the --no-x of a switch */

    /* For a shorthand: the new list item that its value stands for. */
    json_t *(*make_item)(const char *value, struct error *err);
};

/* Ends with a flag that has no name. */
const struct flag *flags_of(struct arena *arena, const struct param *const *params);

/* The flag that `typed` names, with or without a value attached, or NULL. */
const struct flag *flag_find(const struct flag *flags, const char *typed);

/* The value in "--flag=value" or "-mvalue", or NULL. */
const char *flag_attached_value(const char *typed);

/* Whether it may be repeated, to build up a list or a map. */
bool flag_adds_up(const struct flag *flag);

/* Records the flag in `args`. Lists add up; otherwise the last one wins. */
int flag_apply(struct arena *arena, const struct flag *flag, const char *value, json_t *args,
               struct error *err);

#endif
