/* How much text a workflow moves, and telling the user whenever a limit bites. */
#ifndef METHODS_WORKFLOW_BOUNDS_H
#define METHODS_WORKFLOW_BOUNDS_H

#include "base/json.h"

/* In characters, which are Unicode code points. */
enum {
    REQUEST_CHARS = 8000,
    CONVERSATION_CHARS = 24000,
    HAND_OFF_CHARS = 24000,
    ANSWER_CHARS = 12000,
    RESULT_CHARS = 48000,
    DIAGNOSTICS_CHARS = 20000,
};

enum {
    DIAGNOSTIC_LIMIT = 100
};

/*
 * The text within `limit`, with a mark where its middle was taken out. A cut adds a sentence about
 * `what` ("The request") to the array `notes`.
 */
const char *bounds_cut(struct arena *arena, const char *text, size_t limit, const char *what,
                       json_t *notes);

/*
 * Cuts the `text` of the longest outputs to one length, so that all fit `limit` with their labels
 * and none is dropped. `what` is the whole that they make ("the result").
 */
void bounds_share(struct arena *arena, json_t *outputs, size_t limit, const char *what,
                  json_t *notes);

/* A new array of the notes that fit, whose last says how many did not. */
json_t *bounds_diagnostics(const json_t *notes);

#endif
