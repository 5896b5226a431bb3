/*
 * One question to an agent CLI. The driver runs the process; the CLI's own file says how to start
 * it, and puts what it prints into the terms below.
 */
#ifndef BACKENDS_AGENTS_TURN_H
#define BACKENDS_AGENTS_TURN_H

#include "backends/agents/past.h"
#include "backends/api/usage.h"

struct turn {
    struct attempt *attempt;
    struct arena *arena; /* the attempt's */
    const struct seat *seat;
    const char *model; /* or NULL */
    struct past past;  /* of the session that it goes on with or forks */

    /* What it is started with. */
    json_t *argv, *env;
    const char *prompt;
    bool masked; /* the prompt's at signs were replaced, and the answer's are to be put back */

    /* What it has said. */
    struct counts counts;
    double cost_usd;
    bool worked;   /* the model has produced something, so there may be a bill */
    bool finished; /* its last event has come, unless another follows */
    enum status
        status; /* with `finished` and no complaint: ERROR means that it spent its allowance */
    const char *complaint;
    int http_status; /* of the complaint, or 0 */
};

/* Adds NULL-ended arguments. */
void turn_args(struct turn *turn, const char *const *args);

/* Adds a flag and its value, unless that is NULL. */
void turn_option(struct turn *turn, const char *flag, const char *value);

/* The same with the path of one of consult's own files, which is first made to hold `text`. */
void turn_option_file(struct turn *turn, const char *flag, const char *name, const char *text);

/* Whether text is safe as the value of a flag: a model's name, or a session's id. */
bool turn_is_plain(const char *text);

/* Each of these takes NULL as nothing. */
void turn_session(struct turn *turn, const char *id);
void turn_say(struct turn *turn, const char *text);

/* What it has said so far was not its answer. */
void turn_unsay(struct turn *turn);

/* It called a tool, which also shows that its words so far were only narration. */
void turn_use(struct turn *turn, const char *tool, const json_t *input);

void turn_activity(struct turn *turn, const char *verb, const char *object);

void turn_count(struct turn *turn, struct counts more);

/* The same for usage in Anthropic's form, where the input leaves out what was cached. */
void turn_count_anthropic(struct turn *turn, const json_t *usage);

/* What a model's reason for stopping means, in any CLI's words. */
enum status turn_status_for(const char *reason);

/* Its last event, which says that it answered, or that it failed. */
void turn_finish(struct turn *turn, enum status status);
void turn_complain(struct turn *turn, const char *words, int64_t http_status);

#endif
