#include "engine/lifecycle.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"
#include "engine/events.h"
#include "engine/state.h"
#include "engine/trace.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/random.h"

enum {
    TITLE_BYTES = 120
};

const char *run_folder(struct arena *arena, const char *home, const char *id)
{
    return arena_printf(arena, "%s/runs/%s", home, id);
}

int run_try_lock(struct arena *arena, const char *home, const char *id, struct lock **lock,
                 struct error *err)
{
    const char *folder = run_folder(arena, home, id);
    if (file_make_folder(folder, err) < 0)
        return -1;
    return lock_try(path_join(arena, folder, RUN_LOCK_FILE), lock, err);
}

int run_check_alive(struct store *store, struct arena *arena, const char *home,
                    struct run_record *record, struct error *err)
{
    if (record->state != RUN_RUNNING ||
        lock_is_held(path_join(arena, run_folder(arena, home, record->id), RUN_LOCK_FILE)))
        return 0;
    /* The owner may have finished, and let go, since the record was read. */
    if (runs_find(store, arena, record->id, record, err) < 0)
        return -1;
    if (record->state == RUN_RUNNING)
        record->state = RUN_INTERRUPTED;
    return 0;
}

int run_look_up(struct store *store, struct arena *arena, const char *home, const char *id,
                struct run_record *record, struct error *err)
{
    if (runs_find(store, arena, id, record, err) < 0)
        return -1;
    return run_check_alive(store, arena, home, record, err);
}

static void release(void *data)
{
    struct run *run = data;
    loop_free(run->loop);
    run->loop = NULL;
    if (run->log_fd >= 0)
        close(run->log_fd);
    run->log_fd = -1;
    lock_free(run->lock);
    run->lock = NULL;
    buf_release(&run->shortfall);
}

static struct run *new_run(const struct run_site *site, const struct run_record *record,
                           const struct caps *caps)
{
    struct run *run = arena_alloc(site->arena, sizeof *run);
    *run = (struct run){
        .site = *site,
        .record = *record,
        .caps = *caps,
        .secrets = secrets_collect(site->catalog),
        .log_fd = -1,
        .resumed_ms = clock_steady_ms(),
        .tick_ms = clock_steady_ms(),
        .earlier_wall_ms = record->wall_ms,
    };
    run->record.state = RUN_RUNNING;
    run->record.cap = caps->run;
    return arena_defer(site->arena, release, run);
}

static void announce(struct run *run, const char *verb)
{
    struct arena *arena = run->site.arena;
    const char *folder = run_folder(arena, engine_home(run->site.engine), run->record.id);
    run->log_fd = file_open_log(path_join(arena, folder, RUN_LOG_FILE));
    events_run(run, "run_started", verb);
}

/* Takes each `image_data` out of its object, and adds [object, data] to `aside`. */
static void set_images_aside(json_t *value, json_t *aside)
{
    if (js_str(value, "image_data")) {
        js_push(aside, json_pack("[OO]", value, js_at(value, "image_data")));
        json_object_del(value, "image_data");
    }
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        set_images_aside(member, aside);
    js_each (item, value)
        set_images_aside(item, aside);
}

/* Base64 can spell a key by chance, and replacing that would ruin the image. */
static void scrub_inputs(struct run *run, json_t *inputs)
{
    json_t *aside = js_own(run->site.arena, json_array());
    set_images_aside(inputs, aside);
    secrets_scrub_json(&run->secrets, run->site.arena, inputs);
    js_each (pair, aside)
        js_set(js_at(pair, "0"), "image_data", json_incref(js_at(pair, "1")));
}

static bool is_recorded(const struct run *run)
{
    return !(run->record.dry_run && run->site.forgets_dry_runs);
}

struct run *run_create(const struct run_site *site, struct run_record record, json_t *inputs,
                       const struct caps *caps, struct error *err)
{
    struct arena *arena = site->arena;
    record.created_ms = clock_wall_ms();
    record.cost_known = true;
    record.conversation_id = js_str(inputs, "conversation_id");
    struct run *run = new_run(site, &record, caps);
    scrub_inputs(run, inputs);
    run->record.title = str_excerpt(arena, js_str_or(inputs, "prompt", ""), TITLE_BYTES);
    if (!is_recorded(run))
        return run;

    /* The lock comes first, so that nobody ever sees the run without an owner. */
    if (run_try_lock(arena, engine_home(site->engine), record.id, &run->lock, err) < 0)
        return NULL;
    struct buf text = {0};
    js_write(&text, inputs, 0);
    int status = runs_insert(site->store, &run->record, buf_text(&text), err);
    buf_release(&text);
    if (status < 0)
        return NULL;
    announce(run, "started");
    if (!record.parent_id)
        trace_run_begin(run, false);
    return run;
}

struct run *run_begin(const struct run_site *site, const char *tool, json_t *inputs,
                      const struct caps *caps, bool dry_run, struct error *err)
{
    const char *id = arena_printf(site->arena, "%s-%08" PRIx32,
                                  clock_local(site->arena, clock_wall_ms(), "%Y%m%d-%H%M%S"),
                                  (uint32_t)random_bits());
    return run_create(site, (struct run_record){.id = id, .tool = tool, .dry_run = dry_run}, inputs,
                      caps, err);
}

struct run *run_take_over(const struct run_site *site, const struct run_record *record,
                          struct lock *lock, const struct caps *caps, struct error *err)
{
    struct run *run = new_run(site, record, caps);
    run->lock = lock;
    if (calls_load(site->store, site->arena, record->id, &run->journal, err) < 0 ||
        runs_update(site->store, &run->record, NULL, err) < 0)
        return NULL;
    announce(run, "resumed");
    if (!record->parent_id)
        trace_run_begin(run, true);
    return run;
}

int64_t run_wall_ms(const struct run *run)
{
    return run->earlier_wall_ms + clock_steady_ms() - run->resumed_ms;
}

void run_lose_store(struct run *run, const struct error *err)
{
    if (!run->unsaved)
        run->unsaved = arena_strdup(run->site.arena, err->message);
}

/* A stop that came too late to cut any call short leaves the run whole. */
static enum run_state final_state(const struct run *run, bool failed)
{
    if (run->was_cut_short)
        return run->stop == STOP_CANCEL ? RUN_CANCELLED : RUN_INTERRUPTED;
    if (failed)
        return run->unsaved ? RUN_INTERRUPTED : RUN_FAILED;
    return RUN_DONE;
}

static void list_answers(const struct run *run, json_t *answers)
{
    for (const struct call *call = run->first_call; call; call = call->next)
        if (answer_is_usable(&call->answer))
            js_push(answers, json_pack("{ssssso}", "slug", call->request->slug, "role",
                                       call->request->role, "text", js_text(call->answer.text)));
}

/* With no store to fetch them from, answers that were paid for must travel in the result. */
static void add_unsaved(struct run *run, json_t *outcome)
{
    run_shortfall(run, arena_printf(run->site.arena, "This run was not saved. %s", run->unsaved));
    js_set_str(outcome, "partial_reason", buf_text(&run->shortfall));
    js_set_bool(outcome, "unsaved", true);
    json_t *answers = js_set(outcome, "answers", json_array());
    for (const struct run *child = run->first_child; child; child = child->next_sibling)
        list_answers(child, answers);
    list_answers(run, answers);

    /* An agent's result has little room, and another disk may have plenty. */
    struct arena *arena = run->site.arena;
    const char *text = js_dump(arena, answers);
    const char *path = arena_printf(arena, "%s/consult-%s.json",
                                    env_get("TMPDIR") ? env_get("TMPDIR") : "/tmp", run->record.id);
    struct error ignored;
    if (json_array_size(answers) && file_write(path, text, strlen(text), &ignored) == 0)
        js_set_str(outcome, "answers_file", path);
}

/* Whatever the method and the role, whoever answered without seeing the images is named. */
static void add_images_left_out(const struct run *run, json_t *outcome)
{
    json_t *by_slug = js_own(run->site.arena, json_object());
    for (const struct call *call = run->first_call; call; call = call->next)
        if (answer_is_usable(&call->answer))
            js_set_optional(by_slug, call->request->slug, call->answer.images_left_out);
    if (json_object_size(by_slug))
        js_set(outcome, "images_left_out", json_incref(by_slug));
}

struct run_record run_end(struct run *run, json_t *outcome, const struct error *failure)
{
    struct run_record *record = &run->record;
    record->state = final_state(run, failure != NULL);
    record->wall_ms = run_wall_ms(run);
    record->partial = run->shortfall.length || record->state != RUN_DONE || run->unsaved;
    json_object_update(outcome, run->estimate);
    add_images_left_out(run, outcome);
    if (run->shortfall.length)
        js_set_str(outcome, "partial_reason", run->shortfall.data);
    if (record->state == RUN_FAILED && failure)
        js_set(outcome, "error",
               json_pack("{ssso}", "code", error_code(failure->kind), "message",
                         js_text(failure->message)));

    /* After a failure of the store the run is left as it stands there: interrupted. */
    struct error err;
    bool whole = record->state == RUN_DONE || record->state == RUN_FAILED;
    const char *text = whole ? js_dump(run->site.arena, outcome) : NULL;
    if (is_recorded(run) && !run->unsaved && runs_update(run->site.store, record, text, &err) < 0)
        run_lose_store(run, &err);
    record->partial = record->partial || run->unsaved;
    if (run->unsaved && !run->parent)
        add_unsaved(run, outcome);
    trace_run_end(run, failure);
    events_run(run, "run_finished", run_state_names[record->state]);
    release(run);
    return *record;
}
