#include "cli/progress.h"

#include "base/alloc.h"
#include "base/str.h"
#include "cli/board.h"
#include "os/clock.h"

#define STOPPING YELLOW "Stopping." PLAIN " Press Ctrl-C again to quit at once."

enum {
    FRAME_MS = 80
};

void progress_init(struct progress *progress, struct console *console)
{
    *progress = (struct progress){.console = console, .calls = must(json_array())};
}

static void remember(struct progress *progress, json_t *event)
{
    progress->changed = true;
    for (size_t i = 0; i < json_array_size(progress->calls); i++) {
        if (json_equal(js_at(json_array_get(progress->calls, i), "call"), js_at(event, "call"))) {
            json_array_set(progress->calls, i, event);
            return;
        }
    }
    json_array_append(progress->calls, event);
}

static void draw(struct progress *progress, size_t height)
{
    struct arena *arena = arena_new();
    /* Terminals disagree on where the cursor is after the last column, so it stays empty. */
    size_t width = console_width(progress->console) - 1;
    size_t notes = progress->stopping && height;
    const char *text = board_draw(arena, progress->calls, width, height - notes);
    if (notes)
        text = arena_printf(arena, "%s%s\n", text, layout_cut(arena, STOPPING, width));
    console_redraw(progress->console, progress->drawn_lines, text);
    progress->drawn_lines = MIN(json_array_size(progress->calls) + notes, height);
    progress->drawn_at_ms = clock_steady_ms();
    progress->changed = false;
    arena_free(arena);
}

static void print_line(struct console *console, const json_t *event)
{
    struct arena *arena = arena_new();
    console_say(console, "%s", board_report(arena, event));
    arena_free(arena);
}

void progress_update(struct progress *progress, json_t *event)
{
    if (js_at(event, "call"))
        remember(progress, event);

    if (!console_can_redraw(progress->console)) {
        progress->drawn_lines = 0;
        if (str_eq(js_str(event, "event"), "call_finished"))
            print_line(progress->console, event);
        else if (str_eq(js_str(event, "event"), "call_activity"))
            console_say(progress->console, "%s", js_str_or(event, "message", ""));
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
    bool has_board = json_array_size(progress->calls) || progress->drawn_lines;
    progress->stopping = false;
    if (has_board && console_can_redraw(progress->console)) {
        draw(progress, SIZE_MAX);
        console_print(progress->console, "\n");
    }
    json_decref(progress->calls);
}
