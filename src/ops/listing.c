#include "ops/listing.h"

#include <string.h>
#include <utf8proc.h>

#include "base/str.h"
#include "methods/report.h"
#include "ops/scope.h"

enum {
    RECENT_RUNS = 20,
    SEARCH_LIMIT = 200, /* bytes */
};

static void add_character(struct buf *out, utf8proc_int32_t character)
{
    utf8proc_uint8_t bytes[4];
    buf_add(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
}

/* A GLOB pattern, since SQLite's LIKE knows the cases of ASCII letters alone. */
static const char *pattern_for(struct arena *arena, const char *word)
{
    struct buf pattern = {0};
    buf_putc(&pattern, '*');
    for (utf8proc_int32_t character; *word;) {
        word += utf8proc_iterate((const utf8proc_uint8_t *)word, -1, &character);
        utf8proc_int32_t lower = utf8proc_tolower(character), upper = utf8proc_toupper(character);
        bool is_set = lower != upper || character == '*' || character == '?' || character == '[';
        buf_puts(&pattern, is_set ? "[" : "");
        add_character(&pattern, lower);
        if (is_set) {
            add_character(&pattern, upper);
            buf_putc(&pattern, ']');
        }
    }
    buf_putc(&pattern, '*');
    return buf_finish(&pattern, arena);
}

static int read_filter(struct op_call *call, struct run_filter *filter, struct error *err)
{
    struct arena *arena = call->site.arena;
    const char *search = js_str_or(call->args, "search", ""),
               *before = js_str(call->args, "before");
    if (strlen(search) > SEARCH_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A search may be %d bytes long at most. Use fewer words.", SEARCH_LIMIT);
    struct run_record newer = {0};
    if (before && runs_find(call->site.store, arena, before, &newer, err) < 0)
        return -1;

    json_t *patterns = js_own(arena, json_array());
    for (const char **word = str_split(arena, search, ' '); *word; word++)
        js_push(patterns, js_text(pattern_for(arena, *word)));
    *filter = (struct run_filter){
        .patterns = json_array_size(patterns) ? js_dump(arena, patterns) : NULL,
        .tool = js_str(call->args, "tool"),
        .before_id = newer.id,
        .limit = js_int(call->args, "limit", RECENT_RUNS),
    };
    return 0;
}

static int add_run(struct op_call *call, struct run_record *record, json_t *runs, struct error *err)
{
    struct arena *arena = call->site.arena;
    struct store *store = call->site.store;
    struct error hidden;
    if (scope_check_reading(call, record->id, &hidden) < 0)
        return 0;
    if (run_check_alive(store, arena, engine_home(call->site.engine), record, err) < 0)
        return -1;
    json_t *summary = js_push(runs, report_summary(arena, record));
    if (call->caller.is_agent)
        return 0;
    json_t *models = runs_models(store, arena, record->id, err);
    return models ? json_object_set(summary, "models", models) : -1;
}

int listing_runs(struct op_call *call, json_t *result, struct error *err)
{
    struct run_filter filter;
    struct run_records found;
    if (!op_store(call, err) || read_filter(call, &filter, err) < 0)
        return -1;
    size_t wanted = (size_t)filter.limit++; /* one more shows whether there are older ones */
    if (runs_search(call->site.store, call->site.arena, &filter, &found, err) < 0)
        return -1;
    json_t *runs = js_set(result, "runs", json_array());
    for (size_t i = 0; i < MIN(found.count, wanted); i++)
        if (add_run(call, &found.list[i], runs, err) < 0)
            return -1;
    if (found.count > wanted && !call->caller.is_agent)
        js_set_str(result, "next_before", found.list[wanted - 1].id);
    return 0;
}
