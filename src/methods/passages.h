/* Passages of the project's stored documents, which go to every member alike. */
#ifndef METHODS_PASSAGES_H
#define METHODS_PASSAGES_H

#include "methods/method.h"

/* Whether the arguments name any documents, by `docIds`, `docTitles` or `folder`. */
bool passages_are_named(const json_t *args);

/*
 * Searches, and adds what is found to the inputs as `passages`. Documents that `filter` names are
 * wanted whatever their score; with none named, only passages that are relevant are taken.
 */
int passages_resolve(const struct setup *setup, const char *query, const json_t *filter,
                     json_t *inputs, struct error *err);

/* Puts the hits of another search ahead of the inputs' passages, with none twice. */
void passages_merge(json_t *inputs, const json_t *first);

/* Adds them to a prompt, marked as reference material. */
void passages_quote(struct arena *arena, const json_t *inputs, struct prompt *prompt);

/* A new array that says where each came from, without its text. */
json_t *passages_describe(const json_t *inputs);

#endif
