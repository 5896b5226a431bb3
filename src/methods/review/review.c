/* review_changes: each reviewer reads the change alone, and code merges and checks what they find.
 */
#include <string.h>

#include "base/str.h"
#include "context/change.h"
#include "context/screen.h"
#include "engine/budget.h"
#include "methods/manifest.h"
#include "methods/outbound.h"
#include "methods/question.h"
#include "methods/review/assign.h"
#include "methods/review/outcome.h"
#include "methods/review/source.h"
#include "os/path.h"

static const struct git *open_repository(const struct setup *setup, struct error *err)
{
    const char *folder = outbound_folder(setup, err);
    if (!folder)
        return NULL;
    /* If the user has set no roots, the folder that a local agent named is its root. */
    const struct roots *roots = setup->roots;
    if (!roots_hold(roots, folder))
        roots = roots_of_folder(setup->arena, roots, folder);
    return git_open(setup->arena, roots, folder, err);
}

static const char **exclusions(const struct setup *setup)
{
    json_t *patterns = js_own(setup->arena, json_array());
    json_array_extend(patterns, js_at(setup->catalog->settings, "review_exclude"));
    json_array_extend(patterns, js_at(setup->args, "exclude"));
    return js_names(setup->arena, patterns);
}

/* A file is screened whole, since a hunk may begin in the middle of a private key. */
static void screen_file(const struct setup *setup, json_t *file, json_t *redactions)
{
    json_t *found = js_own(setup->arena, json_array());
    js_set_str(file, "text",
               screen_outbound(setup->catalog, setup->arena, js_str(file, "text"), found));
    if (!json_array_size(found))
        return;
    struct source source = source_read(setup->arena, file);
    js_each (secret, found) {
        size_t index = (size_t)js_int(secret, "line", 1) - 1;
        json_t *entry = js_push(redactions, json_object());
        js_copy(entry, file, "file");
        js_set_int(entry, "line", index < source.count ? source.lines[index].number : 0);
        js_copy(entry, secret, "kind");
    }
}

static const char *scope_of(const struct git *git, const struct change_scope *asked)
{
    const char *work = asked->is_staged ? "the staged work" : "the uncommitted work";
    if (asked->base)
        work = arena_printf(git->arena, "the branch since %s%s", asked->base,
                            asked->is_staged ? ", as staged" : "");
    if (str_eq(git->visible, git->top))
        return work;
    return arena_printf(git->arena, "%s under %s", work, git->visible + strlen(git->top) + 1);
}

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    struct change_scope asked = {js_str(setup->args, "base"), exclusions(setup),
                                 js_true(setup->args, "staged")};
    const struct git *git = open_repository(setup, err);
    json_t *change = git ? change_load(git, &asked, err) : NULL;
    if (!change)
        return -1;
    const char *scope = scope_of(git, &asked);
    js_set_str(inputs, "prompt", arena_printf(setup->arena, "Review %s.", scope));
    js_set_str(inputs, "scope", scope);
    js_set_str(inputs, "folder", git->visible);
    if (git->roots && path_within(git->roots->home, git->visible))
        js_set_str(inputs, "withheld", git->roots->home);
    js_copy(inputs, setup->args, "focus");
    question_take_effort(setup, inputs);
    json_object_update(inputs, change);
    json_t *redactions = js_set(inputs, "redactions", json_array());
    js_each (file, js_at(inputs, "files"))
        screen_file(setup, file, redactions);
    if (!js_at(inputs, "files.0"))
        return 0;

    const struct panel *panel =
        panel_seat_agents(setup->catalog, js_at(setup->args, "agents"), err);
    if (!panel)
        return -1;
    js_set(inputs, "left_out", json_incref(panel->left_out));
    return assign_reviewers(setup->arena, panel, inputs, err);
}

/*
 * A second reply counts only if it is whole, and has no fewer findings than the first. One with
 * none does not count: the first one's prose may have named a fault.
 */
static void take_answer(struct arena *arena, struct reply *reply, const struct answer *answer)
{
    if (!answer_is_usable(answer))
        return;
    struct findings reading = findings_read(arena, answer->text);
    bool is_shown = !reading.is_whole || (!reading.count && reading.has_prose);
    if (answer == reply->answer ||
        (reading.is_whole && reading.count >= MAX(reply->reading.count, 1)))
        *reply = (struct reply){answer, reading, is_shown ? answer->text : NULL};
}

/* Asks everyone at once. A reply that cannot be read is asked for again while the others write. */
static void collect(struct run *run, const json_t *inputs, const struct request *requests,
                    struct answers *answers, struct reply *replies)
{
    struct arena *arena = run_arena(run);
    const struct answer *awaited[PANEL_LIMIT] = {0};
    for (size_t i = 0; i < answers->count; i++) {
        awaited[i] = replies[i].answer = run_start(run, &requests[i]);
        answers->seats[i] = (struct seat){.who = requests[i].who, .answer = awaited[i]};
    }
    for (const struct answer *answer; (answer = run_wait_any(run));) {
        size_t i = 0;
        while (i + 1 < answers->count && awaited[i] != answer)
            i++;
        take_answer(arena, &replies[i], answer);
        if (answer != answers->seats[i].answer || !answer_is_usable(answer))
            continue;
        answers->usable++;
        /* One that was cut off would only be cut off again. */
        if (!replies[i].reading.is_whole && answer->status != STATUS_TRUNCATED)
            awaited[i] = run_start(run, assign_again(arena, inputs, i, answer->text));
    }
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    struct answers *answers = arena_alloc(arena, sizeof *answers);
    struct reply replies[PANEL_LIMIT] = {0};
    outcome_begin(inputs, outcome);
    answers->count = json_array_size(js_at(inputs, "assignments"));
    if (answers->count) {
        struct request *requests = assign_requests(arena, inputs);
        if (!run_afford(run, requests, answers->count))
            return 0;
        run_share(run, requests, answers->count, answers->count);
        collect(run, inputs, requests, answers, replies);
        if (!answers->usable)
            return manifest_report(run, inputs, answers, outcome, err);
    }
    outcome_finish(run, inputs, replies, outcome);
    return 0;
}

const struct method method_review = {resolve, execute};
