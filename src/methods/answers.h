/* A panel's answers to one question: asking for them, or reading them back from the store. */
#ifndef METHODS_ANSWERS_H
#define METHODS_ANSWERS_H

#include "catalog/panel.h"
#include "methods/method.h"

#define ROLE_MEMBER "member"
#define ROLE_CAPSULE "capsule"

struct seat {
    const struct panellist *who;
    const struct answer *answer; /* never NULL */
    const char *prose;           /* a usable answer without its capsule */
    json_t *capsule;             /* or NULL: an answer without one is still an answer */
    bool capsule_extracted;
};

struct answers {
    struct seat seats[PANEL_LIMIT];
    size_t count, usable;
};

/* Adds a panel, and the question for it, to the inputs. A NULL panel passes an earlier error on. */
int answers_seat(const struct setup *setup, const struct panel *panel, json_t *inputs,
                 struct error *err);

/* The same for the panel that the arguments name, whose members will be asked for capsules. */
struct panel *answers_resolve(const struct setup *setup, json_t *inputs, struct error *err);

/* Ends a member's prompt: the instructions, and then the request for its capsule. */
void answers_instruct(struct arena *arena, const json_t *inputs, struct request *request,
                      const char *instructions);

/* A request for each member, in an array with room for `spare` more. Sets `*count`. */
struct request *answers_requests(struct arena *arena, const json_t *inputs, size_t spare,
                                 size_t *count);

/* Asks everyone at once. A capsule that is missing is extracted while the others still write. */
struct answers *answers_collect(struct run *run, const json_t *inputs,
                                const struct request *requests, size_t count);

/* What a stored run has so far. A member that has yet to finish has an ENDING_PENDING answer. */
struct answers *answers_load(struct arena *arena, struct store *store, const char *run_id,
                             const json_t *inputs, struct error *err);

/* A usable answer's prose and then, as a list, its capsule: a finding may be only in there. */
const char *answers_whole_text(struct arena *arena, const struct seat *seat);

/* NULL if no member has the slug. */
const struct seat *answers_find(const struct answers *answers, const char *slug);

/* Whether this model, in any seat, gave a usable answer. */
bool answers_include(const struct answers *answers, const struct panellist *who);

/* How many different models gave the usable answers. */
size_t answers_models(const struct answers *answers);

#endif
