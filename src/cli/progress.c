#include "cli/progress.h"

#include "base/alloc.h"
#include "base/format.h"
#include "base/str.h"
#include "cli/board.h"
#include "cli/result.h"
#include "os/clock.h"

#define STOPPING YELLOW "Stopping." PLAIN " Press Ctrl-C again to quit at once."

enum {
    FRAME_MS = 80,
    MOST_NOTES = 3,
    MOST_STEPS_LISTED = 20,
    MOST_CALLS_LISTED = 200,
    MOST_FAILURES_LISTED = 20, /* in a pipe, once a job is long */
};

void progress_init(struct progress *progress, struct console *console)
{
    *progress = (struct progress){.console = console, .calls = must(json_array())};
}

static bool is_long(const struct progress *progress)
{
    return js_int(progress->reached, "total", 0) > MOST_STEPS_LISTED ||
           progress->finished > MOST_CALLS_LISTED;
}

/* Gives whether the call is still listed. The list stays short, so searching it stays quick. */
static bool remember(struct progress *progress, json_t *event)
{
    json_t *calls = progress->calls;
    size_t at = 0;
    while (at < json_array_size(calls) &&
           !json_equal(js_at(json_array_get(calls, at), "call"), js_at(event, "call")))
        at++;
    if (json_array_set(calls, at, event) < 0)
        json_array_append(calls, event);
    progress->changed = true;

    bool has_finished = str_eq(js_str(event, "event"), "call_finished");
    progress->finished += has_finished;
    if (!has_finished || !is_long(progress))
        return true;
    json_array_remove(calls, at);
    progress->unlisted++;
    progress->unlisted_failures += !result_has_answer(event);
    return false;
}

/* Gives whether it is worth a line in a pipe: a long job has one for each twentieth of its way. */
static bool advance(struct progress *progress, json_t *event)
{
    int64_t total = js_int(event, "total", 0), done = js_int(event, "done", 0);
    int64_t before = js_int(progress->reached, "done", 0);
    bool is_news = !progress->reached || total <= MOST_STEPS_LISTED ||
                   done * MOST_STEPS_LISTED / total != before * MOST_STEPS_LISTED / total;
    json_decref(progress->reached);
    progress->reached = json_incref(event);
    progress->changed = true;
    return is_news;
}

/* The lines under the board, the most needed last. Gives their number. */
static size_t write_notes(const struct progress *progress, struct arena *arena, size_t width,
                          const char **notes)
{
    size_t count = 0;
    if (progress->unlisted)
        notes[count++] = arena_printf(
            arena, DIM "%s ended, %zu without an answer" PLAIN,
            format_count(arena, (int64_t)progress->unlisted,
                         progress->finished > progress->unlisted ? "more call" : "call"),
            progress->unlisted_failures);
    if (progress->reached)
        notes[count++] = board_bar(arena, progress->reached, width);
    if (progress->stopping)
        notes[count++] = STOPPING;
    return count;
}

static void draw(struct progress *progress, size_t height)
{
    struct arena *arena = arena_new();
    /* Terminals disagree on where the cursor is after the last column, so it stays empty. */
    size_t width = console_width(progress->console) - 1;
    const char *notes[MOST_NOTES];
    size_t written = write_notes(progress, arena, width, notes), shown = MIN(written, height);
    const char *text = board_draw(arena, progress->calls, width, height - shown);
    for (size_t i = written - shown; i < written; i++)
        text = arena_printf(arena, "%s%s\n", text, layout_cut(arena, notes[i], width));
    console_redraw(progress->console, progress->drawn_lines, text);
    progress->drawn_lines = MIN(json_array_size(progress->calls) + shown, height);
    progress->drawn_at_ms = clock_steady_ms();
    progress->changed = false;
    arena_free(arena);
}

static void print_line(struct console *console, const json_t *event)
{
    const char *kind = js_str(event, "event");
    struct arena *arena = arena_new();
    if (str_eq(kind, "call_finished"))
        console_say(console, "%s", board_report(arena, event));
    else if (str_eq(kind, "call_activity") || str_eq(kind, "run_progress"))
        console_say(console, "%s", js_str_or(event, "message", ""));
    arena_free(arena);
}

void progress_update(struct progress *progress, json_t *event)
{
    bool is_news = false;
    if (js_at(event, "call"))
        is_news =
            remember(progress, event) ||
            (!result_has_answer(event) && progress->unlisted_failures <= MOST_FAILURES_LISTED);
    else if (str_eq(js_str(event, "event"), "run_progress"))
        is_news = advance(progress, event);

    if (!console_can_redraw(progress->console)) {
        progress->drawn_lines = 0;
        if (is_news)
            print_line(progress->console, event);
    } else if (progress->changed && clock_steady_ms() - progress->drawn_at_ms >= FRAME_MS) {
        /* The cursor rests on the line below, and what scrolls away cannot be redrawn. */
        draw(progress, console_height(progress->console) - 1);
    }
}

void progress_note_stop(struct progress *progress)
{
    progress->stopping = progress->changed = true;
}

void progress_release(struct progress *progress)
{
    bool has_board =
        json_array_size(progress->calls) || progress->finished || progress->drawn_lines;
    progress->stopping = false;
    if (has_board && console_can_redraw(progress->console)) {
        draw(progress, SIZE_MAX);
        console_print(progress->console, "\n");
    }
    json_decref(progress->calls);
    json_decref(progress->reached);
}
