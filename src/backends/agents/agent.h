/*
 * What differs between agent CLIs. A new one is a file that fills this in, its name in the list in
 * agents.c, and a row of `agents` in data/catalog.json.
 */
#ifndef BACKENDS_AGENTS_AGENT_H
#define BACKENDS_AGENTS_AGENT_H

#include "base/json.h"

struct past;
struct seat;
struct turn;

/* A NULL-ended list of strings. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Where a CLI takes an at sign in the prompt as an order to attach a file. */
enum mentions {
    MENTIONS_NOWHERE,
    MENTIONS_BEFORE_WORDS, /* but not inside one, as in an e-mail address */
    MENTIONS_ANYWHERE,
};

struct agent {
    const char *name;          /* in the catalogue, and of its program */
    const char *oldest;        /* the least version that is run */
    const char *install;       /* how to install or update it: "run `npm ...`" */
    const char *sign_in;       /* likewise */
    const char *const *places; /* the variables that move its settings, or NULL */
    enum mentions mentions;

    /* The real program has been seen to read nothing outside its folder, by any tool or link. */
    bool keeps_to_folder;

    /* For one that retries with no event: what comes before the fault on its standard error. */
    const char *retry_mark;

    /* Sets the seat's access, and adds to its environment what that needs. It may block briefly. */
    void (*find_access)(struct seat *seat);

    /* Adds the names of the account's models. */
    void (*list_models)(const struct seat *seat, json_t *names);

    /* For one that can fork a session: fills in what its transcript says. */
    void (*recall)(const struct seat *seat, const char *session, struct past *past);

    /* Arguments with which it is first run in the folder, to say as JSON what it would load. */
    const char *const *survey;

    /*
     * Gives the turn its arguments and variables, or refuses it. `survey` is NULL without that
     * step. Of the turn's model and session, neither can be taken for a flag.
     */
    void (*prepare)(struct turn *turn, const json_t *survey);

    /* Takes one line of its output. */
    void (*read)(struct turn *turn, const json_t *event);
};

extern const struct agent agent_agy, agent_claude, agent_codex, agent_gemini, agent_grok,
    agent_opencode, agent_pi;

#endif
