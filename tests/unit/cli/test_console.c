#include "unit.h"

#include <unistd.h>

#include "cli/console.h"
#include "os/file.h"

struct capture {
    struct console console;
    int read_end;
};

static struct capture capture_start(void)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    return (struct capture){console_open(ends[1]), ends[0]};
}

static const char *capture_finish(struct capture *capture, struct arena *arena)
{
    struct buf bytes = {0};
    struct error err;
    close(capture->console.fd);
    assert_int_equal(file_read_fd(capture->read_end, "the pipe", MIB, &bytes, &err), 0);
    close(capture->read_end);
    return buf_finish(&bytes, arena);
}

static const char *printed(struct arena *arena, const char *text, bool has_colour)
{
    struct capture capture = capture_start();
    capture.console.has_colour = has_colour;
    console_print(&capture.console, text);
    return capture_finish(&capture, arena);
}

static void control_characters_are_defused(void **state)
{
    assert_string_equal(printed(*state, "\x1b[2J\a\b\x7f\xC2\x9B|\r\n\t", true), "�[2J����|\n\t");
}

static void bytes_that_are_not_utf8_are_replaced(void **state)
{
    assert_string_equal(printed(*state, "\x9B|\xC0\x9B|\xE2\x80", true), "�|��|��");
}

static void text_in_any_script_passes(void **state)
{
    const char *text = "ÿöþ 日本語 עברית 👩\u200D💻";
    assert_string_equal(printed(*state, text, true), text);
}

static void marks_become_colour_or_nothing(void **state)
{
    assert_string_equal(printed(*state, BOLD CYAN "x" PLAIN, true), "\x1b[1m\x1b[36mx\x1b[0m");
    assert_string_equal(printed(*state, BOLD CYAN "x" PLAIN, false), "x");
}

static void json_escapes_what_text_would_lose(void **state)
{
    const char *json = "[\"\\u001B\\u007F\\u009B\\u202E\\u2066\\u200F\\r日\"]\n";
    struct capture capture = capture_start();
    console_print_json(&capture.console, js_read(*state, json));
    assert_string_equal(capture_finish(&capture, *state), json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(control_characters_are_defused),
        arena_test(bytes_that_are_not_utf8_are_replaced),
        arena_test(text_in_any_script_passes),
        arena_test(marks_become_colour_or_nothing),
        arena_test(json_escapes_what_text_would_lose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
