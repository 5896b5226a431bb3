/* A patch's way from git's bytes to the parts that a reviewer is shown. */
#include "context/diff.h"
#include "fuzz.h"
#include "methods/review/split.h"

/* A file's content must not be able to add a line, since the first column gives its meaning. */
static void check_decoded(const struct input *input, const char *text)
{
    bool is_open = input->length && input->bytes[input->length - 1] != '\n';
    require(fuzz_is_text(text));
    require(fuzz_count(text, strlen(text), '\n') ==
            fuzz_count(input->bytes, input->length, '\n') + is_open);
}

static void check_parts(struct input *input, const struct sources *sources)
{
    struct buf all = {0};
    int64_t room = 20 + (int64_t)fuzz_pick(input, 500);
    js_each (part, split_change(input->arena, sources, room, fuzz_pick(input, 2)))
        buf_puts(&all, json_string_value(part));
    const char *shown = buf_finish(&all, input->arena);
    require(fuzz_is_text(shown));

    const struct source *source = sources->list;
    for (const struct line *line = source->lines; line < source->lines + source->count; line++) {
        require(strchr(" +-", line->mark));
        require(line->number >= 1 && line->number <= MAX(source->last_number, 1));
        if (line->mark != ' ')
            shown = strstr(shown, arena_strndup(input->arena, line->text, line->length));
        require(shown);
    }
}

void fuzz_one(struct input *input)
{
    struct arena *arena = input->arena;
    const struct diff *diff = diff_decode(arena, input->bytes, input->length);
    check_decoded(input, diff->text);

    struct hunks hunks = diff_hunks(arena, diff);
    json_t *files = js_own(arena, json_pack("[{s:s, s:s, s:s}]", "file", "a.c", "status",
                                            hunks.status, "text", hunks.text));
    require(files);
    struct sources sources = sources_read(arena, files);
    check_parts(input, &sources);
}
