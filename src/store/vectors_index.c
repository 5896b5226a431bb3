#include "store/vectors_index.h"

#include <math.h>

#include "store/sql.h"

enum {
    BLOCK_VECTORS = 128,
    MOST_BLOCKS_AT_ONCE = 32, /* other writers wait meanwhile */
    STORED_STEPS = INT8_MAX,
    QUERY_STEPS = INT32_MAX / STORED_STEPS / VECTORS_MOST_DIMENSIONS,
    SHORTLIST_MARGIN = 32
};

#define LOOSE "FROM vectors WHERE space_id = ?1 AND block_id IS NULL"
#define NEXT_BLOCK LOOSE " ORDER BY rowid LIMIT ?2"

/* In a block, each is followed by its vector, in steps of `step`. Nothing there is aligned. */
struct entry {
    int64_t chunk_id, document_id;
    double step;
};

/* A row of (chunk_id, document_id, exact), copied since SQLite does not align a blob. */
static bool read_vector(sqlite3_stmt *row, size_t dimensions, struct entry *entry, float *values)
{
    entry->chunk_id = sqlite3_column_int64(row, 0);
    entry->document_id = sqlite3_column_int64(row, 1);
    const void *exact = sqlite3_column_blob(row, 2);
    if (!exact || (size_t)sqlite3_column_bytes(row, 2) != dimensions * sizeof *values)
        return false;
    memcpy(values, exact, dimensions * sizeof *values);
    return true;
}

static float step_for(const float *values, size_t dimensions, int steps)
{
    float largest = 0;
    for (size_t i = 0; i < dimensions; i++)
        largest = MAX(largest, fabsf(values[i]));
    return largest > 0 ? largest / (float)steps : 1;
}

struct packing {
    size_t dimensions;
    float *values;
    int8_t *block;
    size_t size;
};

static void pack_row(sqlite3_stmt *row, void *data)
{
    struct packing *packing = data;
    struct entry entry;
    if (!read_vector(row, packing->dimensions, &entry, packing->values))
        return;
    entry.step = step_for(packing->values, packing->dimensions, STORED_STEPS);
    memcpy(packing->block + packing->size, &entry, sizeof entry);
    packing->size += sizeof entry;
    for (size_t i = 0; i < packing->dimensions; i++)
        packing->block[packing->size++] = (int8_t)lrint(packing->values[i] / entry.step);
}

static int pack_block(struct store *store, const struct vector_space *space, struct error *err)
{
    struct arena *arena = arena_new();
    struct packing packing = {
        .dimensions = space->dimensions,
        .values = arena_array(arena, space->dimensions, sizeof(float)),
        .block = arena_array(arena, BLOCK_VECTORS, sizeof(struct entry) + space->dimensions),
    };
    int64_t id = 0;
    int status = sql_each(store, "SELECT chunk_id, document_id, exact " NEXT_BLOCK,
                          VALUES(INT(space->id), INT(BLOCK_VECTORS)), pack_row, &packing, err);
    if (status == 0)
        status = sql_number(store,
                            "INSERT INTO vector_blocks (space_id, entries) VALUES (?, ?) "
                            "RETURNING id",
                            VALUES(INT(space->id), BLOB(packing.block, packing.size)), &id, err);
    arena_free(arena);
    if (status < 0)
        return -1;
    return sql_run(store,
                   "UPDATE vectors SET block_id = ?3 WHERE rowid IN (SELECT rowid " NEXT_BLOCK ")",
                   VALUES(INT(space->id), INT(BLOCK_VECTORS), INT(id)), err);
}

int vectors_need_packing(struct store *store, const struct vector_space *space, bool *needed,
                         struct error *err)
{
    int64_t loose;
    int status = sql_number(store, "SELECT count(*) FROM (SELECT 1 " NEXT_BLOCK ")",
                            VALUES(INT(space->id), INT(BLOCK_VECTORS)), &loose, err);
    *needed = loose == BLOCK_VECTORS;
    return status;
}

int vectors_pack(struct store *store, const struct vector_space *space, struct error *err)
{
    bool needed = true;
    for (int blocks = 0; needed && blocks < MOST_BLOCKS_AT_ONCE; blocks++)
        if (vectors_need_packing(store, space, &needed, err) < 0 ||
            (needed && pack_block(store, space, err) < 0))
            return -1;
    return 0;
}

/* The best so far, in order. Of equals, the first to come stays first. */
struct ranking {
    struct neighbour *list;
    size_t count, limit;
};

static void offer(struct ranking *ranking, int64_t chunk_id, double similarity)
{
    if (ranking->count < ranking->limit)
        ranking->count++;
    else if (similarity <= ranking->list[ranking->limit - 1].similarity)
        return;
    size_t place = ranking->count - 1;
    for (; place && ranking->list[place - 1].similarity < similarity; place--)
        ranking->list[place] = ranking->list[place - 1];
    ranking->list[place] = (struct neighbour){chunk_id, similarity};
}

struct scan {
    const struct vector_query *query;
    size_t dimensions;
    int16_t *coarse_query;
    float *values;
    struct ranking shortlist, best;
    int64_t last_document; /* a document's chunks mostly lie together */
    bool last_passed;
};

static int compare_ids(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static bool passes(struct scan *scan, int64_t document_id)
{
    if (document_id != scan->last_document) {
        scan->last_document = document_id;
        scan->last_passed = bsearch(&document_id, scan->query->documents,
                                    scan->query->document_count, sizeof document_id, compare_ids);
    }
    return scan->last_passed;
}

/* In integers, since a compiler may not reorder a sum of floats and so would not vectorise it. */
static int32_t coarse_dot(const int8_t *stored, const int16_t *query, size_t dimensions)
{
    int32_t sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += (int16_t)stored[i] * query[i];
    return sum;
}

static void scan_block(sqlite3_stmt *row, void *data)
{
    struct scan *scan = data;
    const int8_t *block = sqlite3_column_blob(row, 0);
    size_t size = (size_t)sqlite3_column_bytes(row, 0);
    size_t stride = sizeof(struct entry) + scan->dimensions;
    for (size_t at = 0; at + stride <= size; at += stride) {
        struct entry entry;
        memcpy(&entry, block + at, sizeof entry);
        if (!passes(scan, entry.document_id))
            continue;
        int32_t dot = coarse_dot(block + at + sizeof entry, scan->coarse_query, scan->dimensions);
        offer(&scan->shortlist, entry.chunk_id, entry.step * dot);
    }
}

static void rank_exactly(sqlite3_stmt *row, void *data)
{
    struct scan *scan = data;
    struct entry entry;
    if (!read_vector(row, scan->dimensions, &entry, scan->values) ||
        !passes(scan, entry.document_id))
        return;
    double dot = 0;
    for (size_t i = 0; i < scan->dimensions; i++)
        dot += (double)scan->values[i] * scan->query->values[i];
    offer(&scan->best, entry.chunk_id, dot);
}

static int scan_space(struct store *store, int64_t space_id, struct scan *scan, struct error *err)
{
    if (sql_each(store, "SELECT entries FROM vector_blocks WHERE space_id = ?",
                 VALUES(INT(space_id)), scan_block, scan, err) < 0)
        return -1;
    for (size_t i = 0; i < scan->shortlist.count; i++)
        if (sql_each(store,
                     "SELECT chunk_id, document_id, exact FROM vectors "
                     "WHERE chunk_id = ? AND space_id = ?",
                     VALUES(INT(scan->shortlist.list[i].chunk_id), INT(space_id)), rank_exactly,
                     scan, err) < 0)
            return -1;
    return sql_each(store, "SELECT chunk_id, document_id, exact " LOOSE, VALUES(INT(space_id)),
                    rank_exactly, scan, err);
}

/* From one snapshot: a vector that another process packs meanwhile would otherwise be missed. */
static int scan_snapshot(struct store *store, int64_t space_id, struct scan *scan,
                         struct error *err)
{
    if (sql_run(store, "SAVEPOINT nearest", NULL, err) < 0)
        return -1;
    int status = scan_space(store, space_id, scan, err);
    struct error ignored; /* nothing was written */
    sql_run(store, "RELEASE nearest", NULL, &ignored);
    return status;
}

int vectors_nearest(struct store *store, const struct vector_space *space,
                    const struct vector_query *query, struct neighbour *found, size_t *count,
                    struct error *err)
{
    if (!*count || !query->document_count) {
        *count = 0;
        return 0;
    }
    struct arena *arena = arena_new();
    size_t shortlisted = *count + *count / 2 + SHORTLIST_MARGIN;
    struct scan scan = {
        .query = query,
        .dimensions = space->dimensions,
        .coarse_query = arena_array(arena, space->dimensions, sizeof(int16_t)),
        .values = arena_array(arena, space->dimensions, sizeof(float)),
        .shortlist = {.list = arena_array(arena, shortlisted, sizeof *found), .limit = shortlisted},
        .best = {.list = found, .limit = *count},
    };
    float step = step_for(query->values, space->dimensions, QUERY_STEPS);
    for (size_t i = 0; i < space->dimensions; i++)
        scan.coarse_query[i] = (int16_t)lrintf(query->values[i] / step);
    int status = scan_snapshot(store, space->id, &scan, err);
    *count = scan.best.count;
    arena_free(arena);
    return status;
}
