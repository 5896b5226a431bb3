/* A file of questions and the answers that are expected. */
#ifndef METHODS_EVAL_QUESTIONS_H
#define METHODS_EVAL_QUESTIONS_H

#include "base/json.h"

#define QUESTIONS_FILE_LIMIT (32 * MIB)
#define QUESTIONS_LIMIT 5000

/*
 * Reads JSON Lines, a JSON array or CSV, whatever the file's name, into an array of {prompt,
 * expected} that the arena owns. It stops after `first` of them, unless that is 0. Any faulty row
 * fails it, by line number.
 */
json_t *questions_load(struct arena *arena, const char *path, size_t first, struct error *err);

#endif
