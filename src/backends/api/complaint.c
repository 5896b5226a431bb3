#include "backends/api/complaint.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"

#define SEARCHED_LIMIT (2 * KIB)
#define MOST_NUMBER INT64_C(1000000000)
#define LONGEST_DELAY_S 1e7

const json_t *complaint_find(const json_t *message)
{
    static const char *const places[] = {"error", "response.error", "choices.0.error"};
    for (size_t i = 0; i < COUNT(places); i++) {
        const json_t *error = js_at(message, places[i]);
        if (json_object_size(error))
            return error;
    }
    bool flat = !str_blank(js_str(message, "error")) || str_eq(js_str(message, "type"), "error") ||
                str_eq(js_str(message, "object"), "error");
    return flat ? message : NULL;
}

static const char *words_of(struct arena *arena, const json_t *error)
{
    static const char *const places[] = {"message", "error", "detail", "msg"};
    const json_t *words = error;
    for (size_t i = COUNT(places); i-- > 0;)
        if (js_at(error, places[i]) && !json_is_null(js_at(error, places[i])))
            words = js_at(error, places[i]);
    const char *text = json_is_string(words) ? json_string_value(words) : js_dump(arena, words);
    /* OpenRouter's own message is only "Provider returned error". */
    const char *upstream = js_str(error, "metadata.raw");
    return upstream ? arena_printf(arena, "%s: %s", text, upstream) : text;
}

static void add_code(struct buf *codes, const char *code)
{
    if (str_blank(code))
        return;
    buf_separate(codes, " ");
    buf_puts(codes, code);
}

static const char *codes_of(struct arena *arena, const json_t *error)
{
    static const char *const places[] = {"type", "code", "status", "details.error_code"};
    struct buf codes = {0};
    for (size_t i = 0; i < COUNT(places); i++)
        add_code(&codes, js_str(error, places[i]));
    js_each (detail, js_at(error, "details"))
        add_code(&codes, js_str(detail, "reason"));
    return buf_finish(&codes, arena);
}

/* Gemini writes it as "26s". */
static int64_t retry_delay_ms(struct arena *arena, const json_t *error)
{
    js_each (detail, js_at(error, "details")) {
        const char *delay = js_str(detail, "retryDelay");
        double seconds;
        if (str_ends(delay, "s") &&
            str_to_number(arena_strndup(arena, delay, strlen(delay) - 1), &seconds) && seconds >= 0)
            return (int64_t)ceil(fmin(seconds, LONGEST_DELAY_S) * 1000);
    }
    return -1;
}

static int implied_status(const json_t *error, const char *codes)
{
    static const struct {
        const char *code;
        int status;
    } meanings[] = {
        {"authentication", 401},    {"invalid_api_key", 401},    {"permission", 403},
        {"not_found", 404},         {"request_too_large", 413},  {"rate_limit", 429},
        {"too_many_requests", 429}, {"resource_exhausted", 429}, {"overloaded", 529},
        {"server_error", 500},      {"api_error", 500},          {"invalid", 400},
        {"unsupported", 400},
    };
    double code;
    if (!str_to_number(js_str(error, "code"), &code))
        code = js_num(error, "code", 0);
    if (code >= 400 && code < 600)
        return (int)code;
    for (size_t i = 0; i < COUNT(meanings); i++)
        if (str_mentions(codes, meanings[i].code))
            return meanings[i].status;
    return 0;
}

struct complaint complaint_read(struct arena *arena, const json_t *message, int status)
{
    const json_t *found = complaint_find(message), *error = found ? found : message;
    struct complaint complaint = {
        .words = words_of(arena, error),
        .codes = codes_of(arena, error),
        .param = js_str_or(error, "param", ""),
        .retry_delay_ms = retry_delay_ms(arena, error),
        .structured = found != NULL,
    };
    complaint.status = status ? status : implied_status(error, complaint.codes);
    const char *all =
        arena_printf(arena, "%s %s %s", complaint.codes, complaint.param, complaint.words);
    complaint.all = str_excerpt(arena, all, SEARCHED_LIMIT);
    return complaint;
}

/* Returns whether it is found, and sets the place of its first group. */
static bool search(const char *text, const char *pattern, regmatch_t *group)
{
    regex_t regex;
    regmatch_t groups[2] = {{0}};
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE))
        abort(); /* every pattern is a constant */
    bool found = regexec(&regex, text, group ? COUNT(groups) : 0, groups, 0) == 0;
    regfree(&regex);
    if (group)
        *group = groups[1];
    return found;
}

bool complaint_says(const struct complaint *complaint, const char *pattern)
{
    return search(complaint->all, pattern, NULL);
}

int64_t complaint_number(const struct complaint *complaint, const char *const *patterns)
{
    regmatch_t group = {0};
    while (*patterns && !search(complaint->all, *patterns, &group))
        patterns++;
    if (!*patterns)
        return 0;
    int64_t number = 0;
    for (regoff_t i = group.rm_so; i < group.rm_eo && number < MOST_NUMBER; i++)
        if (complaint->all[i] != ',')
            number = number * 10 + (complaint->all[i] - '0');
    return number;
}
