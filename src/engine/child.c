#include "engine/child.h"

#include "engine/state.h"
#include "engine/trace.h"
#include "os/clock.h"

/* Only someone looking at the child can hold its lock, and only for an instant. */
enum {
    LOCK_TRIES = 100,
    LOCK_PAUSE_MS = 10
};

const char *run_child_id(struct arena *arena, const char *parent_id, int number)
{
    return arena_printf(arena, "%s-%d", parent_id, number);
}

static struct run *take_over(struct run *parent, const struct run_record *record, struct error *err)
{
    const struct run_site *site = &parent->site;
    struct lock *lock = NULL;
    for (int tries = 0; !lock && tries < LOCK_TRIES; tries++) {
        if (run_try_lock(site->arena, engine_home(site->engine), record->id, &lock, err) < 0)
            return NULL;
        clock_sleep_ms(lock ? 0 : LOCK_PAUSE_MS);
    }
    if (!lock)
        return fail_null(err, ERROR_INTERNAL,
                         "Another process holds run %s. Resume again when it has let go.",
                         record->id);
    return run_take_over(site, record, lock, &parent->caps, err);
}

/* What an earlier sitting made of a child. */
enum earlier {
    EARLIER_UNKNOWN = -1, /* the store failed */
    EARLIER_NOTHING,
    EARLIER_BEGUN,
    EARLIER_STANDS, /* its outcome is used as it is */
};

/* Fills in the record of one that was begun. */
static enum earlier find_earlier(struct run *parent, const char *id, struct run_record *record,
                                 struct error *err)
{
    struct store *store = parent->site.store;
    bool begun, built_upon;
    if (runs_exists(store, id, &begun, err) < 0 ||
        runs_exists(store,
                    run_child_id(parent->site.arena, parent->record.id, parent->child_count + 1),
                    &built_upon, err) < 0 ||
        (begun && runs_find(store, parent->site.arena, id, record, err) < 0))
        return EARLIER_UNKNOWN;
    if (!begun)
        return EARLIER_NOTHING;
    bool is_whole = record->state == RUN_DONE && !record->partial;
    return built_upon || is_whole ? EARLIER_STANDS : EARLIER_BEGUN;
}

static void borrow(struct run *run, struct run *parent)
{
    struct run **last = &parent->first_child;
    while (*last)
        last = &(*last)->next_sibling;
    *last = run;
    run->parent = parent;
    run->caps.run = MAX(parent->caps.run - (parent->record.cost - run->record.cost), 0);
    run->call_count = parent->call_count;
    run->stop = parent->stop;
}

static void give_back(const struct run *run, struct run *parent, money cost_before)
{
    parent->record.cost += run->record.cost - cost_before;
    parent->record.cost_known = parent->record.cost_known && run->record.cost_known;
    parent->call_count = run->call_count;
    parent->stop = run->stop;
    parent->was_cut_short = run->was_cut_short;
    parent->unsaved = run->unsaved;
}

int run_child(struct run *parent, const char *tool, json_t *inputs,
              int (*execute)(struct run *, const json_t *inputs, json_t *outcome, struct error *),
              struct child *child, struct error *err)
{
    struct arena *arena = parent->site.arena;
    const char *id = run_child_id(arena, parent->record.id, ++parent->child_count);
    child->record = (struct run_record){.id = id, .parent_id = parent->record.id, .tool = tool};
    enum earlier earlier = find_earlier(parent, id, &child->record, err);
    if (earlier == EARLIER_STANDS)
        return (child->outcome = runs_outcome(parent->site.store, arena, id, err)) ? 0 : -1;
    struct run *run = NULL;
    if (earlier == EARLIER_BEGUN)
        run = take_over(parent, &child->record, err);
    else if (earlier == EARLIER_NOTHING)
        run = run_create(&parent->site, child->record, inputs, &parent->caps, err);
    if (!run) {
        run_lose_store(parent, err);
        return -1;
    }

    money cost_before = run->record.cost;
    borrow(run, parent);
    trace_run_begin(run, earlier == EARLIER_BEGUN);
    struct error failure;
    child->outcome = js_own(arena, json_object());
    int status = execute(run, inputs, child->outcome, &failure);
    child->record = run_end(run, child->outcome, status < 0 ? &failure : NULL);
    give_back(run, parent, cost_before);
    return 0;
}
