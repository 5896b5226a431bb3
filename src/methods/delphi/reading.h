/* Reading the administrator's claims and the members' stances. What is unclear is not counted. */
#ifndef METHODS_DELPHI_READING_H
#define METHODS_DELPHI_READING_H

#include "methods/blind.h"
#include "methods/delphi/tally.h"

enum {
    CLAIM_BYTES = 300,
    REASON_BYTES = 240
};

/* False for NULL, and for the "..." of a form that was copied rather than filled in. */
bool says_something(const char *text);

/* The text on one line within `limit` bytes, or NULL if it says nothing. */
const char *remark_of(struct arena *arena, const char *text, size_t limit);

bool reading_has_claims(const json_t *object);
bool reading_has_stances(const json_t *object);

/* Adds the distinct claims that there is room for. `shown` is what their writer was shown. */
void reading_take_claims(struct arena *arena, struct tally *tally, const json_t *object,
                         const struct blind *shown);

/*
 * Updates a member's ballot from its reply, which is NULL if it gave none, and adds each change of
 * mind to the array `changes`. Returns whether it holds any stance that it did not hold before.
 */
bool reading_take_ballot(struct arena *arena, struct tally *tally, size_t seat, const json_t *reply,
                         const struct blind *shown, json_t *changes);

#endif
