#include "knowledge/search_meaning.h"

#include <math.h>

#include "base/str.h"
#include "knowledge/meaning.h"
#include "knowledge/search_query.h"

#define PATIENCE_MS 1000
#define MOST_BYTES 1000 /* of the query: about what the smallest embedder reads */
#define SPARE_NEIGHBOURS 200

/* Closeness up to CHANCE is no evidence, and each 0.2 beyond it is worth a word found once. */
#define CHANCE 0.2
#define WORTH 5.0

/*
 * Some models give unrelated texts a cosine near 0, and others one of 0.7. These are embedded with
 * the query to learn which, so that a score means the same with any model.
 */
#define UNRELATED_TEXTS                                        \
    "The heron stood in the reeds until the tide had turned.", \
        "She hemmed the velvet curtains with a blunt needle.", \
        "The second violins came in a bar late at the rehearsal."

/* The query is the first row. It may be close to one of the others by chance, but not to all. */
static double unrelated_similarity(const struct vectors *vectors)
{
    double least = 1;
    for (size_t row = 1; row < vectors->count; row++) {
        double cosine = 0;
        for (size_t i = 0; i < vectors->dimensions; i++)
            cosine += vectors->values[i] * vectors->values[row * vectors->dimensions + i];
        least = fmin(least, cosine);
    }
    return fmax(least, 0);
}

static double evidence(double similarity, double unrelated)
{
    double closeness = (similarity - unrelated) / fmax(1 - unrelated, 0.05);
    return WORTH * fmax(closeness - CHANCE, 0);
}

/* Gives the number of neighbours in `*count`. */
static int add_evidence(const struct library *library, const struct embedder *embedder,
                        const struct vectors *vectors, struct scope *scope, size_t *count,
                        struct error *err)
{
    size_t asked = *count;
    struct neighbour *nearest = arena_array(library->arena, asked, sizeof *nearest);
    struct vectors query = {vectors->values, 1, vectors->dimensions};
    if (meaning_nearest(library, embedder, &query, scope->wanted, scope->wanted_count, nearest,
                        count, err) < 0)
        return -1;
    double unrelated = unrelated_similarity(vectors);
    /* The rest count as much as the last that was fetched, so that the list ends in no cliff. */
    double rest = *count == asked ? evidence(nearest[asked - 1].similarity, unrelated) : 0;
    for (size_t i = 0; i < scope->chunk_count; i++)
        if (scope->chunks[i].evidence > 0)
            scope->chunks[i].evidence += rest;
    for (size_t i = 0; i < *count; i++) {
        struct candidate *chunk = scope_find(scope, nearest[i].chunk_id);
        if (chunk)
            chunk->evidence +=
                evidence(nearest[i].similarity, unrelated) - (chunk->evidence > 0 ? rest : 0);
    }
    return 0;
}

static struct meaning_outcome fall_back(const struct library *library, const struct error *why)
{
    return (struct meaning_outcome){
        .notice = arena_printf(library->arena, "Only keywords were searched. %s", why->message)};
}

/* Makes what vectors it can in a moment, and gives a notice if some are still missing. */
static const char *catch_up(const struct library *library, struct embedder *embedder)
{
    struct error why;
    const char *remedy = "Each search embeds more, and `consult docs embed` does them all.";
    if (meaning_catch_up(library, embedder, PATIENCE_MS, &why) < 0)
        remedy = arena_strdup(library->arena, why.message);
    int64_t missing;
    if (meaning_missing(library, embedder, &missing, &why) < 0)
        return arena_strdup(library->arena, why.message);
    if (missing == 0)
        return NULL;
    return arena_printf(library->arena, "%lld %s not embedded yet, and found only by keywords. %s",
                        (long long)missing, missing == 1 ? "passage is" : "passages are", remedy);
}

struct meaning_outcome meaning_weigh(const struct library *library, const struct search *search,
                                     struct scope *scope)
{
    const char *texts[] = {query_ends(library->arena, search->query, MOST_BYTES), UNRELATED_TEXTS};
    struct embedder *embedder;
    struct error why;
    if (embedder_find(library, &embedder, &why) < 0)
        return fall_back(library, &why);
    if (!embedder || scope->chunk_count == 0 || str_blank(texts[0]))
        return (struct meaning_outcome){0};
    struct vectors vectors;
    if (embedder_embed(embedder, library->arena, texts, COUNT(texts), &vectors, &why) < 0)
        return fall_back(library, &why);
    const char *notice = catch_up(library, embedder);
    size_t count = MIN(search->top_k, scope->chunk_count) + SPARE_NEIGHBOURS;
    if (add_evidence(library, embedder, &vectors, scope, &count, &why) < 0)
        return fall_back(library, &why);
    return (struct meaning_outcome){count > 0, notice};
}
