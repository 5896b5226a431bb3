/* A review's result, in each of its formats. In all of them, what a model wrote stays text. */
#ifndef CLI_REVIEW_H
#define CLI_REVIEW_H

#include "cli/cli.h"

/* review_text.c */
renderer render_review;

/* "src/a.c:12", or as much of that as the finding has. */
const char *review_place(struct arena *arena, const json_t *finding);

/* Sentences on what was skipped, redacted or not answered, as an array that the arena owns. */
json_t *review_remarks(struct arena *arena, const json_t *result);

/* review_markdown.c */
renderer render_review_markdown;

/* review_sarif.c */
renderer render_review_sarif;

/* The same log as a value, which the arena owns. */
json_t *review_sarif(struct arena *arena, const json_t *result);

#endif
