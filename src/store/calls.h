/* A run's journal of calls. The functions that write belong inside a transaction. */
#ifndef STORE_CALLS_H
#define STORE_CALLS_H

#include "base/json.h"
#include "base/money.h"
#include "store/store.h"

struct call_record {
    int64_t id;

    /* What identifies the call within its run. */
    int64_t step;
    const char *role, *slug;
    int64_t prompt_hash;

    const char *model_id;
    int64_t started_ms, latency_ms;
    const char *status; /* NULL until it has finished */
    const char *error, *text;
    const char *trimmed, *sources; /* JSON, or NULL */
    const char *session, *cwd;
    const char *images_left_out;
    bool could_search;

    /* Summed from its charges when it is read. */
    int64_t tokens_in, tokens_out, searches;
    money cost;
    bool cost_known;
};

struct call_records {
    struct call_record *list;
    size_t count;
};

/* Writes the call, over any earlier try at the same one, and sets its `id`. */
int calls_save(struct store *store, const char *run_id, struct call_record *call,
               struct error *err);

/* Keeps what has streamed so far, until the call is next saved. */
int calls_save_draft(struct store *store, int64_t call_id, const char *text, struct error *err);

/* In the order of their steps, and within a step of when they were first begun. */
int calls_load(struct store *store, struct arena *arena, const char *run_id,
               struct call_records *calls, struct error *err);

/* A conversation, as its latest answer left it. */
struct session_record {
    const char *run_id; /* NULL if there is no such session */
    const char *model_id, *cwd, *text;
    int64_t fresh, cached, cache_write, visible, reasoning; /* tokens, over all of its calls */
};

int calls_find_session(struct store *store, struct arena *arena, const char *session,
                       struct session_record *found, struct error *err);

#endif
