/* What a run asks: the prompt, its attachments, and how hard to think. */
#ifndef METHODS_QUESTION_H
#define METHODS_QUESTION_H

#include "methods/method.h"

/* Adds `effort`, from the arguments or else the settings, and `max_output_tokens`. */
void question_take_effort(const struct setup *setup, json_t *inputs);

/* Adds those, `prompt` (or `question`), `attachments` and `cwd`. */
int question_gather(const struct setup *setup, json_t *inputs, struct error *err);

/* The same, with passages of any stored documents that the arguments name. */
int question_resolve(const struct setup *setup, json_t *inputs, struct error *err);

/* Sets `history` to that of an earlier run's inputs, followed by its question and this answer. */
void question_follow(const json_t *earlier, const char *answer, json_t *inputs);

/*
 * A request whose prompt so far is any `history`, the attachments and the question. Every role's
 * prompt begins with these same bytes, so that a provider's cache serves all of them.
 */
struct request question_request(struct arena *arena, const json_t *inputs,
                                const struct panellist *who, const char *role);

/*
 * Adds text between <tag attributes> and </tag>. `attributes` is a NULL-ended list of names and
 * values, in which a NULL value leaves its name out. The text cannot close the tag early.
 */
void question_quote(struct arena *arena, struct prompt *prompt, const char *tag,
                    const char *const *attributes, const struct part *content);

/* Tells an agent CLI that it may read the project. Others' prompts are left as they are. */
void question_invite_reading(struct arena *arena, struct request *request);

/* Lists what was attached, without its content, in an outcome. */
void question_describe(struct arena *arena, const json_t *inputs, const char *run_id,
                       json_t *outcome);

#endif
