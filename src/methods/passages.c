#include "methods/passages.h"

#include "base/template.h"
#include "context/screen.h"
#include "knowledge/search.h"
#include "methods/question.h"

enum {
    RELEVANT_PASSAGES = 4,
    NAMED_PASSAGES = 8
};

bool passages_are_named(const json_t *args)
{
    return js_at(args, "docIds.0") || js_at(args, "docTitles.0") || js_at(args, "folder");
}

int passages_resolve(const struct setup *setup, const char *query, const json_t *filter,
                     json_t *inputs, struct error *err)
{
    bool named = passages_are_named(filter);
    struct search search = {
        .query = query,
        .filter = filter,
        .top_k = named ? NAMED_PASSAGES : RELEVANT_PASSAGES,
        .min_score = named ? 0 : SEARCH_DEFAULT_MIN_SCORE,
        .fill = named,
    };
    const json_t *found = search_library(setup->library, &search, err);
    if (!found)
        return -1;

    /* A document may have been stored while screening was off, or before a key was set. */
    json_t *ignored = js_own(setup->arena, json_array());
    json_t *passages = js_set(inputs, "passages", json_deep_copy(js_at(found, "hits")));
    js_each (hit, passages)
        js_set_str(
            hit, "snippet",
            screen_outbound(setup->catalog, setup->arena, js_str_or(hit, "snippet", ""), ignored));
    return 0;
}

static bool is_among(const json_t *hit, const json_t *hits)
{
    js_each (other, hits)
        if (json_equal(js_at(hit, "documentId"), js_at(other, "documentId")) &&
            json_equal(js_at(hit, "chunkIndex"), js_at(other, "chunkIndex")))
            return true;
    return false;
}

void passages_merge(json_t *inputs, const json_t *first)
{
    json_t *merged = json_deep_copy(first);
    js_each (hit, js_at(inputs, "passages"))
        if (!is_among(hit, merged))
            json_array_append(merged, hit);
    js_set(inputs, "passages", merged);
}

static const char *number_of(struct arena *arena, const json_t *hit, const char *key)
{
    return js_int(hit, key, 0) ? arena_printf(arena, "%lld", (long long)js_int(hit, key, 0)) : NULL;
}

void passages_quote(struct arena *arena, const json_t *inputs, struct prompt *prompt)
{
    js_each (hit, js_at(inputs, "passages")) {
        const char *title = js_str_or(hit, "title", "");
        const char *attributes[] = {
            "source",  title,
            "heading", js_str(hit, "heading"),
            "page",    number_of(arena, hit, "page"),
            "line",    number_of(arena, hit, "line"),
            "note",    js_true(hit, "stale") ? "the file has since changed or gone" : NULL,
            NULL,
        };
        struct part content = {.text = js_str_or(hit, "snippet", ""),
                               .label = arena_printf(arena, "a passage of %s", title),
                               .rank = RANK_MATERIAL};
        question_quote(arena, prompt, "reference", attributes, &content);
    }
    if (js_at(inputs, "passages.0"))
        prompt_add(arena, prompt,
                   arena_printf(arena, "%s\n\n", template_fill(arena, "passages", NULL)));
}

json_t *passages_describe(const json_t *inputs)
{
    json_t *sources = json_array();
    js_each (hit, js_at(inputs, "passages"))
        json_object_del(js_push(sources, json_copy(hit)), "snippet");
    return sources;
}
