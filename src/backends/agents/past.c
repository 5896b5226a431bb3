#include "backends/agents/past.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "backends/agents/turn.h"
#include "base/str.h"
#include "os/file.h"

#define WILDCARDS "*?[\\"

/* A line that is longer than this is passed over. */
#define WINDOW (4 * MIB)
#define RECENT_BYTES (128 * KIB)

const char *past_transcript(struct arena *arena, const struct agent *agent, const char *home,
                            const char *session)
{
    if (!turn_is_plain(session) || strpbrk(session, "/" WILDCARDS))
        return NULL;
    struct buf pattern = {0};
    for (; *home; home++) {
        buf_puts(&pattern, strchr(WILDCARDS, *home) ? "\\" : "");
        buf_putc(&pattern, *home);
    }
    buf_printf(&pattern, "/%s", str_replace(arena, agent->transcript, "SESSION", session));

    const char *newest = NULL;
    glob_t matches = {0};
    if (glob(buf_finish(&pattern, arena), 0, NULL, &matches) == 0)
        for (char **path = matches.gl_pathv; *path; path++)
            if (!newest || file_modified_ms(*path) >= file_modified_ms(newest))
                newest = arena_strdup(arena, *path);
    globfree(&matches);
    return newest;
}

const char *past_transcript_of(const struct seat *seat, const char *session)
{
    const struct agent *agent = seat->agent;
    return agent->transcript
               ? past_transcript(seat->arena, agent, seat_own_path(seat, "."), session)
               : NULL;
}

struct past past_of(const struct seat *seat, const char *session)
{
    const char *transcript = past_transcript_of(seat, session);
    struct past past = {.found = transcript != NULL};
    if (transcript)
        seat->agent->recall(seat, transcript, &past);
    if (past.model && !turn_is_plain(past.model))
        past.model = NULL;
    return past;
}

struct search {
    const char *mark;
    bool (*wanted)(const json_t *line);
    json_t *found;
};

static void try_line(struct search *search, const char *line, size_t length)
{
    if (!memmem(line, length, search->mark, strlen(search->mark)))
        return;
    struct error ignored;
    json_t *value = js_parse(line, length, &ignored);
    if (value && (!search->wanted || search->wanted(value)))
        search->found = value;
    else
        json_decref(value);
}

/* Tries each line but the first, which may have been cut, and returns the length of that. */
static size_t try_lines(struct search *search, const char *text, size_t length)
{
    for (size_t start = length; start > 0 && !search->found; start--)
        if (text[start - 1] == '\n') {
            try_line(search, text + start, length - start);
            length = start - 1;
        }
    return length;
}

/* It looks at the last `reach` bytes, or with 0 at them all. */
static const json_t *search_back(struct arena *arena, const char *path, struct search search,
                                 off_t reach)
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
    if (fd < 0)
        return NULL;
    struct arena *scratch = arena_new();
    off_t end = lseek(fd, 0, SEEK_END), earliest = reach && end > reach ? end - reach : 0;
    char *window = arena_alloc(scratch, (size_t)MIN(MAX(end - earliest, 1), (off_t)WINDOW));
    while (end > earliest && !search.found) {
        size_t length = (size_t)MIN(end - earliest, (off_t)WINDOW);
        off_t start = end - (off_t)length;
        if (pread(fd, window, length, start) != (ssize_t)length)
            break;
        size_t first = try_lines(&search, window, length);
        if (!start && !search.found)
            try_line(&search, window, first);
        end = start > earliest && first < length ? start + (off_t)first : start;
    }
    arena_free(scratch);
    close(fd);
    return js_own(arena, search.found);
}

const json_t *past_last(struct arena *arena, const char *path, const char *mark,
                        bool (*wanted)(const json_t *line))
{
    return search_back(arena, path, (struct search){.mark = mark, .wanted = wanted}, 0);
}

const json_t *past_recent(struct arena *arena, const char *path, const char *mark)
{
    return search_back(arena, path, (struct search){.mark = mark}, RECENT_BYTES);
}
