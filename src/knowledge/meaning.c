#include "knowledge/meaning.h"

#include <stdio.h>

#include "os/clock.h"
#include "os/lock.h"
#include "os/path.h"

enum {
    LARGEST_BATCH = 64,
    QUICK_BATCH_MS = 500,
    SLOW_BATCH_MS = 2000,
    PATIENT_TIMEOUT_MS = 120000, /* a local server may first have to load its model */
    HOUR_MS = 3600000
};

int meaning_missing(const struct library *library, const struct embedder *embedder, int64_t *count,
                    struct error *err)
{
    struct vector_space space;
    if (vectors_find_space(library->store, embedder_id(embedder), &space, err) < 0)
        return -1;
    return vectors_count_waiting(library->store, &space, library->project, count, err);
}

static int use_space(const struct library *library, const struct embedder *embedder,
                     size_t dimensions, struct vector_space *space, struct error *err)
{
    struct store *store = library->store;
    if (store_begin(store, err) < 0)
        return -1;
    return store_end(store, vectors_use_space(store, embedder_id(embedder), dimensions, space, err),
                     err);
}

struct catch_up {
    const struct library *library;
    struct embedder *embedder;
    int64_t deadline_ms; /* or 0 */
    struct vector_space space;
    int64_t last_chunk, done, total;
    size_t batch_size;
    bool has_restarted, is_finished;
};

static int restart(struct catch_up *work, size_t dimensions, struct error *err)
{
    const struct library *library = work->library;
    work->last_chunk = work->done = 0;
    if (use_space(library, work->embedder, dimensions, &work->space, err) < 0)
        return -1;
    return vectors_count_waiting(library->store, &work->space, library->project, &work->total, err);
}

/* A new length means that another model now answers to the name, so all is to do again. */
static int follow_length(struct catch_up *work, size_t dimensions, struct error *err)
{
    if (dimensions == work->space.dimensions)
        return 0;
    if (work->has_restarted)
        return fail_with(err, ERROR_UPSTREAM,
                         "The embedder %s keeps changing the length of its vectors. Check that it "
                         "serves one model.",
                         embedder_id(work->embedder));
    work->has_restarted = work->space.dimensions != 0;
    return restart(work, dimensions, err);
}

/* A passage often does not say what it is about; its title and heading do. */
static const char *text_of(struct arena *arena, const json_t *chunk)
{
    const char *heading = js_str(chunk, "heading");
    return arena_printf(arena, "%s%s%s\n%s", js_str_or(chunk, "title", ""), heading ? "\n" : "",
                        heading ? heading : "", js_str_or(chunk, "text", ""));
}

static int save(struct catch_up *work, const json_t *chunks, const struct vectors *vectors,
                const bool *refused, struct error *err)
{
    struct store *store = work->library->store;
    js_each (chunk, chunks) {
        int64_t id = js_int(chunk, "id", 0);
        const float *row = vectors->values + chunk_index * vectors->dimensions;
        if ((refused[chunk_index] ? vectors_postpone(store, &work->space, id, err)
                                  : vectors_put(store, &work->space, id, row, err)) < 0)
            return -1;
        work->done++;
    }
    return vectors_pack(store, &work->space, err);
}

static int embed_next(struct catch_up *work, struct arena *arena, struct error *err)
{
    struct store *store = work->library->store;
    json_t *chunks = vectors_waiting(store, arena, &work->space, work->library->project,
                                     work->last_chunk, work->batch_size, err);
    work->is_finished = !json_array_size(chunks);
    if (work->is_finished)
        return chunks ? 0 : -1;

    const char *texts[LARGEST_BATCH];
    bool refused[LARGEST_BATCH] = {0};
    js_each (chunk, chunks) {
        texts[chunk_index] = text_of(arena, chunk);
        work->last_chunk = js_int(chunk, "id", 0);
    }
    int64_t timeout_ms = work->deadline_ms
                             ? MAX(work->deadline_ms - clock_steady_ms(), EMBEDDER_QUERY_TIMEOUT_MS)
                             : PATIENT_TIMEOUT_MS;
    struct text_batch batch = {texts, json_array_size(chunks), timeout_ms, refused};
    struct vectors vectors;
    if (embedder_embed_batch(work->embedder, arena, &batch, &vectors, err) < 0 ||
        follow_length(work, vectors.dimensions, err) < 0 || store_begin(store, err) < 0)
        return -1;
    return store_end(store, save(work, chunks, &vectors, refused, err), err);
}

/* Batches start with one chunk and grow while they are quick, so a slow embedder overruns little.
 */
static size_t next_size(size_t size, int64_t took_ms)
{
    if (took_ms < QUICK_BATCH_MS)
        return MIN(size * 4, LARGEST_BATCH);
    return took_ms > SLOW_BATCH_MS ? (size + 1) / 2 : size;
}

static int embed_all(struct catch_up *work, struct error *err)
{
    const struct library *library = work->library;
    if (restart(work, 0, err) < 0)
        return -1;
    while (!work->is_finished && !library_is_stopped(library)) {
        int64_t began = clock_steady_ms();
        size_t done = (size_t)work->done, total = (size_t)MAX(work->done, work->total);
        if (total)
            library_progress(library, done, total, "Embedded %zu of %zu passages", done, total);
        if (work->deadline_ms && began >= work->deadline_ms)
            return 0;
        struct arena *arena = arena_new();
        int status = embed_next(work, arena, err);
        arena_free(arena);
        if (status < 0)
            return library_is_stopped(library) ? 0 : -1;
        work->batch_size = next_size(work->batch_size, clock_steady_ms() - began);
    }
    /* It may now have every chunk of an older model's, which is then freed. */
    return use_space(library, work->embedder, 0, &work->space, err);
}

int meaning_catch_up(const struct library *library, struct embedder *embedder, int64_t patience_ms,
                     struct error *err)
{
    int64_t missing;
    struct lock *lock = NULL;
    const char *path = path_join(library->arena, library->catalog->home, "embedding.lock");
    if (meaning_missing(library, embedder, &missing, err) < 0 ||
        (missing && lock_try(path, &lock, err) < 0))
        return -1;
    if (!lock)
        return 0;
    struct catch_up work = {
        .library = library,
        .embedder = embedder,
        .deadline_ms = patience_ms ? clock_steady_ms() + patience_ms : 0,
        .batch_size = 1,
    };
    int status = embed_all(&work, err);
    lock_free(lock);
    return status;
}

/* Notes that the space is in use, and packs what deletions have set loose. It can wait its turn. */
static void tidy(struct store *store, const char *model, struct vector_space *space)
{
    struct error ignored;
    bool is_loose;
    if (vectors_need_packing(store, space, &is_loose, &ignored) < 0 ||
        (!is_loose && clock_wall_ms() - space->used_ms < HOUR_MS) ||
        store_try_begin(store, &ignored) < 0)
        return;
    int status = vectors_use_space(store, model, space->dimensions, space, &ignored);
    store_end(store, status < 0 ? -1 : vectors_pack(store, space, &ignored), &ignored);
}

int meaning_nearest(const struct library *library, const struct embedder *embedder,
                    const struct vectors *query, const int64_t *documents, size_t document_count,
                    struct neighbour *found, size_t *count, struct error *err)
{
    const char *model = embedder_id(embedder);
    struct vector_space space;
    if (vectors_find_space(library->store, model, &space, err) < 0)
        return -1;
    if (!space.dimensions) {
        *count = 0;
        return 0;
    }
    if (space.dimensions != query->dimensions) {
        if (use_space(library, embedder, query->dimensions, &space, err) < 0)
            return -1;
        return fail_with(err, ERROR_UPSTREAM,
                         "The embedder %s now gives vectors of another length, so the documents "
                         "are to be embedded again. The next search begins that.",
                         model);
    }
    struct vector_query among = {query->values, documents, document_count};
    if (vectors_nearest(library->store, &space, &among, found, count, err) < 0)
        return -1;
    tidy(library->store, model, &space);
    return 0;
}
