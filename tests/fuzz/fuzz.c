#include "fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct input input = {.arena = arena_new(), .bytes = (const char *)bytes, .length = length};
    struct buf text = {0};
    utf8_repair(&text, input.bytes, length);
    input.text = buf_finish(&text, input.arena);
    input.chance = hash_text(HASH_START, input.text);
    fuzz_one(&input);
    arena_free(input.arena);
    return 0;
}

size_t fuzz_pick(struct input *input, size_t count)
{
    input->chance = hash_text(input->chance, "next");
    return (size_t)(input->chance >> 32) % count;
}

static char scratch[PATH_MAX];

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_scratch(void)
{
    if (*scratch)
        return scratch;
    const char *parent = getenv("TMPDIR");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/consult-fuzz.XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(name) && realpath(name, scratch));
    atexit(remove_scratch);
    return scratch;
}

bool fuzz_is_text(const char *text)
{
    return text && utf8_is_valid(text, strlen(text));
}

size_t fuzz_count(const char *bytes, size_t length, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] == byte;
    return count;
}

void fuzz_fail(const char *file, int line, const char *rule)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, rule);
    abort();
}
