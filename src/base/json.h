/*
 * What consult adds to jansson. A `path` is keys and array indexes joined by dots, such as
 * "choices.0.delta"; readers take a NULL root, and give the fallback for a missing value or one of
 * another type. Use json_object_get() for a key that came from outside, since it may hold a dot.
 */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

#define JS_MAX_DEPTH 128
#define JS_MAX_VALUES 1000000 /* in one text; parsed, the three bytes "{}," take over 200 */

/* Loops over an array, which may be NULL, declaring `item`. */
#define js_each(item, array)                                                     \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (json_t *item##_list = (json_t *)(array), *(item);                   \
             ((item) = json_array_get(item##_list, item##_index)) != NULL; item##_index++)

json_t *js_at(const json_t *root, const char *path);
const char *js_str(const json_t *root, const char *path);
const char *js_str_or(const json_t *root, const char *path, const char *fallback);
int64_t js_int(const json_t *root, const char *path, int64_t fallback);
double js_num(const json_t *root, const char *path, double fallback);
bool js_true(const json_t *root, const char *path);

/* A new string value, repaired if it is not valid UTF-8. NULL gives JSON's null. */
json_t *js_text(const char *text);

/* js_set() and js_push() take over the reference to `value`, and return it. */
json_t *js_set(json_t *object, const char *key, json_t *value);
json_t *js_push(json_t *array, json_t *value);
void js_set_str(json_t *object, const char *key, const char *text);
void js_set_int(json_t *object, const char *key, int64_t number);
void js_set_num(json_t *object, const char *key, double number);
void js_set_bool(json_t *object, const char *key, bool flag);

/* Leaves the key out when `text` is NULL. */
void js_set_optional(json_t *object, const char *key, const char *text);

/* Shares the value under `key`, if `from` has one. */
void js_copy(json_t *to, const json_t *from, const char *key);

/* Merges `patch` into the object `target`: objects key by key, and null deletes (RFC 7396). */
void js_merge(json_t *target, const json_t *patch);

/* An object's keys, an array's strings or a lone string, as a NULL-ended list. */
const char **js_names(struct arena *arena, const json_t *value);

/* Hands the reference to the arena. NULL gives NULL. */
json_t *js_own(struct arena *arena, json_t *value);

/*
 * Parses text from outside into a new reference. Bad UTF-8, lone surrogates and NULs become U+FFFD,
 * and a text past JS_MAX_DEPTH or JS_MAX_VALUES is refused. The message is a clause, "line 3: ...",
 * for the caller to say where and add the remedy.
 */
json_t *js_parse(const char *text, size_t length, struct error *err);

/* The value of a NUL-ended text, owned by the arena, or NULL if the text is NULL or not JSON. */
json_t *js_read(struct arena *arena, const char *text);

/* Compact unless `flags` asks for JSON_INDENT. */
void js_write(struct buf *out, const json_t *value, size_t flags);
char *js_dump(struct arena *arena, const json_t *value);

/* The length of what js_dump() would give. */
size_t js_size(const json_t *value);

/* Whether js_size() is within the limit. It measures no further than that. */
bool js_fits(const json_t *value, size_t limit);

#endif
