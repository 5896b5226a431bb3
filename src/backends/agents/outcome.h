/* How a turn ends. None advises another attempt: a CLI has made its own. */
#ifndef BACKENDS_AGENTS_OUTCOME_H
#define BACKENDS_AGENTS_OUTCOME_H

#include "backends/agents/turn.h"

#define OUTCOME_EXCERPT_LIMIT 300

/* The process has ended with `code`, and `noise` is the last that it printed apart from events. */
void outcome_settle(struct turn *turn, int code, const char *noise);

/* Ends the turn, and so the process, with an error. */
void outcome_fail(struct turn *turn, const char *format, ...) PRINTF(2);

/* The same, because it could not be held to reading. The text is the cause and the remedy. */
void outcome_unsafe(struct turn *turn, const char *format, ...) PRINTF(2);

/* Does that if `path`, a project's file that would make it run a program, is not NULL. */
void outcome_check_project(struct turn *turn, const char *path);

/* Does that unless `tools`, which the CLI has announced, are all in the NULL-ended list. */
void outcome_check_tools(struct turn *turn, const json_t *tools, const char *const *allowed);

/* The CLI means to try again after this fault. One that will not pass ends the turn at once. */
void outcome_check_retry(struct turn *turn, const char *words, int64_t http_status);

void outcome_too_large(struct turn *turn);

/* A CLI's words made fit to show: valid UTF-8, without its keys, short and on one line. */
const char *outcome_excerpt(const struct turn *turn, const char *words, size_t limit);

#endif
