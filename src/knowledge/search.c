#include "knowledge/search.h"

#include <math.h>

#include "knowledge/freshness.h"
#include "knowledge/search_meaning.h"
#include "knowledge/search_words.h"
#include "store/keywords.h"

/* Each refreshed document can bring another, also out of date, into the hits. */
#define MOST_PASSES 4

/* Evidence of 0.6 scores the default minimum, 1 scores about a half, and 3 about 0.9. */
static double score(const struct candidate *chunk)
{
    return round(1e4 * (1 - exp(-0.72 * chunk->evidence))) / 1e4;
}

static bool matches(const struct search *search, const struct candidate *chunk)
{
    return chunk->evidence > 0 && score(chunk) >= search->min_score;
}

/* The first chunk of every document, then the second of each, and so on. */
static int by_opening(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static int by_evidence(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = (a->evidence < b->evidence) - (a->evidence > b->evidence);
    return order ? order : by_opening(a, b);
}

/* Moves the chunks to return to the front of the scope, best first, and says how many there are. */
static size_t rank(const struct search *search, struct scope *scope)
{
    struct candidate *chunks = scope->chunks;
    size_t count = 0;
    for (size_t i = 0; i < scope->chunk_count; i++)
        if (chunks[i].wanted && (search->fill || matches(search, &chunks[i])))
            chunks[count++] = chunks[i];
    qsort(chunks, count, sizeof *chunks, by_evidence);
    size_t matched = 0;
    while (matched < count && matches(search, &chunks[matched]))
        matched++;
    qsort(chunks + matched, count - matched, sizeof *chunks, by_opening);
    return MIN(count, search->top_k);
}

static json_t *describe(struct arena *arena, const struct candidate *chunk, const json_t *passage)
{
    json_t *hit = json_object();
    js_set_num(hit, "score", score(chunk));
    js_set_str(hit, "documentId", arena_printf(arena, "%lld", (long long)chunk->document_id));
    js_copy(hit, passage, "title");
    js_set_int(hit, "chunkIndex", chunk->position);
    js_set_optional(hit, "heading", js_str(passage, "heading"));
    if (js_int(passage, "page", 0) > 0)
        js_copy(hit, passage, "page");
    if (js_int(passage, "line", 0) > 0)
        js_copy(hit, passage, "line");
    js_set_str(hit, "snippet", js_str(passage, "text"));
    return hit;
}

static int list_hits(const struct library *library, const struct search *search,
                     struct scope *scope, json_t *hits, struct error *err)
{
    size_t count = rank(search, scope);
    for (const struct candidate *chunk = scope->chunks; chunk < scope->chunks + count; chunk++) {
        json_t *rows = keywords_passage(library->store, library->arena, chunk->id, err);
        if (!rows)
            return -1;
        js_each (passage, rows)
            js_push(hits, describe(library->arena, chunk, passage));
    }
    return 0;
}

static json_t *search_scope(const struct library *library, const struct search *search,
                            struct arena *scratch, struct error *err)
{
    struct scope scope;
    if (scope_read(library, scratch, search->filter, &scope, err) < 0 ||
        words_weigh(library->store, scratch, search->query, &scope, err) < 0)
        return NULL;
    struct meaning_outcome meaning = meaning_weigh(library, search, &scope);
    json_t *result = js_own(library->arena, json_object());
    json_t *hits = js_set(result, "hits", json_array());
    js_set_str(result, "mode", meaning.used ? "hybrid" : "keyword");
    js_set_optional(result, "notice", meaning.notice);
    return list_hits(library, search, &scope, hits, err) == 0 ? result : NULL;
}

/* The working space grows with the library, so it is not left to the caller's arena. */
static json_t *search_once(const struct library *library, const struct search *search,
                           struct error *err)
{
    struct arena *scratch = arena_new();
    json_t *result = search_scope(library, search, scratch, err);
    arena_free(scratch);
    return result;
}

/* Marks the hits whose files have moved on, and says whether any document was stored anew. */
static int check_files(const struct library *library, json_t *hits, bool *refreshed,
                       struct error *err)
{
    json_t *stale = js_own(library->arena, json_object());
    *refreshed = false;
    js_each (hit, hits) {
        const char *id = js_str(hit, "documentId");
        if (!json_object_get(stale, id)) {
            enum freshness state;
            if (freshness_check(library, strtoll(id, NULL, 10), &state, err) < 0)
                return -1;
            *refreshed |= state == REFRESHED;
            js_set_bool(stale, id, state != FRESH);
        }
        if (json_is_true(json_object_get(stale, id)))
            js_set_bool(hit, "stale", true);
    }
    return 0;
}

json_t *search_library(const struct library *library, const struct search *search,
                       struct error *err)
{
    json_t *result = NULL;
    bool refreshed = true;
    for (int pass = 0; refreshed && pass < MOST_PASSES; pass++) {
        result = search_once(library, search, err);
        if (!result || check_files(library, js_at(result, "hits"), &refreshed, err) < 0)
            return NULL;
    }
    return result;
}
