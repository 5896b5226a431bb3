/*
 * What differs between agent CLIs. A new one is a row of `agents` in data/catalog.json, and a file
 * here that defines `const struct agent agent_NAME`. pi.c is the shortest to copy.
 */
#ifndef BACKENDS_AGENTS_AGENT_H
#define BACKENDS_AGENTS_AGENT_H

#include "base/json.h"
#include "base/list.h"

struct confinement;
struct past;
struct seat;
struct turn;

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

    /* The folder of its own files: what the variable names, else `usual_home` in the user's. */
    const char *home_variable, *usual_home;

    /* The variable that it sets for the commands that its model runs, or NULL. */
    const char *sign;

    /*
     * Patterns for the variables that tie a process to one of its sessions, or that would give it
     * more than its flags do; or NULL. No advisor inherits them.
     */
    const char *const *withheld;

    /* The real program has been seen to read nothing outside its folder, by any tool or link. */
    bool keeps_to_folder;

    /* For one that retries with no event: what comes before the fault on its standard error. */
    const char *retry_mark;

    /* Sets the seat's access, and adds to its environment what that needs. It may block briefly. */
    void (*find_access)(struct seat *seat);

    /* Adds the names of the account's models. */
    void (*list_models)(const struct seat *seat, json_t *names);

    /*
     * For one that can fork a session: a glob pattern for the transcript under its home, with
     * SESSION for the id; and a function that fills in what that file says.
     */
    const char *transcript;
    void (*recall)(const struct seat *seat, const char *transcript, struct past *past);

    /* Arguments with which it is first run in the folder, to say as JSON what it would load. */
    const char *const *survey;

    /*
     * Gives the turn its arguments and variables, or refuses it. `survey` is NULL without that
     * step. Of the turn's model and session, neither can be taken for a flag.
     */
    void (*prepare)(struct turn *turn, const json_t *survey);

    /* Takes one line of its output. */
    void (*read)(struct turn *turn, const json_t *event);

    /*
     * For one of `worker_agents`: finds what will hold it, which may block briefly; and reports the
     * steps in a line of its output, before `read` is given it.
     */
    struct confinement (*confine)(const struct seat *seat);
    void (*follow)(struct turn *turn, const json_t *event);
};

/* NULL-ended. cmake/agents.cmake writes it from the catalogue. */
extern const struct agent *const agent_list[];

/* The name must be one of theirs. */
const struct agent *agent_called(const char *name);

#endif
