/* Showing answers to a model without their authors, and naming them again for the reader. */
#ifndef METHODS_BLIND_H
#define METHODS_BLIND_H

#include "methods/answers.h"

struct blind {
    const char *word; /* "Member", unless the material has a Member A of its own */
    size_t count;
    const struct seat *seats[PANEL_LIMIT]; /* the usable ones, shuffled: the first is Member-A */
};

/* Adds to the inputs the names by which the members might give themselves away. */
void blind_resolve(const struct setup *setup, const struct panel *panel, json_t *inputs);

struct blind blind_shuffle(const json_t *inputs, const struct answers *answers, uint64_t seed);

/* The same for one of the members: in an order of its own, and without its own answer. */
struct blind blind_shuffle_for(const json_t *inputs, const struct answers *answers, uint64_t seed,
                               const struct seat *reader);

const char *blind_label(struct arena *arena, const struct blind *blind, size_t index);

/* Adds each answer to the prompt under its label, with what gives its author away taken out. */
void blind_quote(struct arena *arena, const json_t *inputs, const struct blind *blind,
                 struct prompt *prompt);

/* The text with slugs for labels, in any of the ways that models write them. */
const char *blind_restore(struct arena *arena, const struct blind *blind, const char *text);

/* The text with `stand_in` for each label, for a reader who was given other labels. */
const char *blind_forget(struct arena *arena, const struct blind *blind, const char *text,
                         const char *stand_in);

/* Takes out where an author names itself ("As Claude, ..."), given its family's names. */
const char *blind_mask(struct arena *arena, const char *text, const char *const *names);

/* The same by every name that this author has. `families` is the catalogue's table of them. */
const char *blind_mask_author(struct arena *arena, const char *text, const struct panellist *who,
                              const json_t *families);

#endif
