/* What the fuzz targets share. Each defines fuzz_one(), and fuzz.c joins that to libFuzzer. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <string.h>

#include "base/edit.h"
#include "base/str.h"

struct input {
    struct arena *arena; /* freed after each input */
    const char *bytes;   /* as libFuzzer gave them, so that reading past the end is caught */
    size_t length;
    const char *text; /* the same as valid UTF-8, which is how text travels inside consult */
    uint64_t chance;
};

void fuzz_one(struct input *input);

/* A number below `count`. The input alone decides the sequence, so a finding can be replayed. */
size_t fuzz_pick(struct input *input, size_t count);

/* The real path of a folder that is made on first use, and removed at exit. */
const char *fuzz_scratch(void);

/* Whether it is there, and is valid UTF-8. */
bool fuzz_is_text(const char *text);

size_t fuzz_count(const char *bytes, size_t length, char byte);

/* editing.c. Adds, replaces and removes a value in a settings file, and checks each result. */
void fuzz_edits(struct input *input, const struct edit_format *format, const char *text);

_Noreturn void fuzz_fail(const char *file, int line, const char *rule);

#define require(rule) ((rule) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #rule))

#endif
