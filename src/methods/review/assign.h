/*
 * Who is asked what. Each call of a review is a seat in the inputs' `panel`, so that its reply can
 * be shown and exported like any other answer. At the same place in `assignments` is
 * {reviewer, part, parts, text}.
 */
#ifndef METHODS_REVIEW_ASSIGN_H
#define METHODS_REVIEW_ASSIGN_H

#include "catalog/panel.h"
#include "methods/method.h"

/* What a report of trimming calls the part of a prompt that holds the change. */
#define CHANGE_LABEL "the change"

/* Adds `panel` and `assignments` to inputs that have `files`, `folder` and perhaps `focus`. */
int assign_reviewers(struct arena *arena, const struct panel *reviewers, json_t *inputs,
                     struct error *err);

/* A request for each assignment. */
struct request *assign_requests(struct arena *arena, const json_t *inputs);

/* The request that follows a reply which could not be read. */
struct request *assign_again(struct arena *arena, const json_t *inputs, size_t index,
                             const char *reply);

#endif
