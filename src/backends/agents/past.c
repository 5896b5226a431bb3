#include "backends/agents/past.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "backends/agents/turn.h"

/* A line that is longer than this is passed over. */
#define WINDOW (4 * MIB)

struct past past_of(const struct seat *seat, const char *session)
{
    struct past past = {0};
    if (seat->agent->recall && turn_is_plain(session) && !strpbrk(session, "/*?[\\"))
        seat->agent->recall(seat, session, &past);
    if (past.model && !turn_is_plain(past.model))
        past.model = NULL;
    return past;
}

const char *past_file(struct arena *arena, const char *folder, const char *pattern)
{
    struct buf whole = {0};
    for (; *folder; folder++) {
        buf_puts(&whole, strchr("*?[\\", *folder) ? "\\" : "");
        buf_putc(&whole, *folder);
    }
    buf_printf(&whole, "/%s", pattern);
    glob_t matches = {0};
    const char *path = glob(buf_finish(&whole, arena), 0, NULL, &matches) == 0
                           ? arena_strdup(arena, matches.gl_pathv[matches.gl_pathc - 1])
                           : NULL;
    globfree(&matches);
    return path;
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
    if (value && search->wanted(value))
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

const json_t *past_last(struct arena *arena, const char *path, const char *mark,
                        bool (*wanted)(const json_t *line))
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
    if (fd < 0)
        return NULL;
    struct search search = {.mark = mark, .wanted = wanted};
    struct arena *scratch = arena_new();
    off_t end = lseek(fd, 0, SEEK_END);
    char *window = arena_alloc(scratch, (size_t)MIN(MAX(end, 1), (off_t)WINDOW));
    while (end > 0 && !search.found) {
        size_t length = (size_t)MIN(end, (off_t)WINDOW);
        off_t start = end - (off_t)length;
        if (pread(fd, window, length, start) != (ssize_t)length)
            break;
        size_t first = try_lines(&search, window, length);
        if (!start && !search.found)
            try_line(&search, window, first);
        end = start && first < length ? start + (off_t)first : start;
    }
    arena_free(scratch);
    close(fd);
    return js_own(arena, search.found);
}
