#include "methods/review/outcome.h"

#include "base/format.h"
#include "base/str.h"
#include "methods/review/assign.h"
#include "methods/review/ground.h"
#include "methods/review/merge.h"

enum {
    MOST_NAMED = 8
};

void outcome_begin(const json_t *inputs, json_t *outcome)
{
    js_set_str(outcome, "summary", "Nothing was reviewed.");
    js_set_bool(outcome, "complete", false);
    js_set(outcome, "findings", json_array());
    js_set(outcome, "results", json_array());
    js_copy(outcome, inputs, "scope");
    js_set_int(outcome, "files_changed", (int64_t)json_array_size(js_at(inputs, "files")));
    js_copy(outcome, inputs, "skipped");
    js_copy(outcome, inputs, "redactions");
    if (js_at(inputs, "left_out.0"))
        js_copy(outcome, inputs, "left_out");
}

/* `status` is NULL for a reply that leaves nothing out. */
struct lapse {
    const char *status, *what, *error;
};

static struct lapse lapse_of(const struct reply *reply)
{
    const struct answer *answer = reply->answer;
    if (!answer_is_usable(answer))
        return (struct lapse){answer->ending == ENDING_FINISHED ? status_names[answer->status]
                                                                : "SKIPPED",
                              "gave no answer", answer->error ? answer->error : "It was stopped."};
    if (answer->status == STATUS_TRUNCATED)
        return (struct lapse){"TRUNCATED", "was cut off",
                              answer->error ? answer->error
                                            : "Its reply was cut off at the output limit."};
    if (!reply->reading.is_whole)
        return (struct lapse){"UNREADABLE", "gave a reply that could not be read as findings",
                              "Its reply could not be read as findings, and is shown as it is."};
    /* The change is trimmed last, after a first reply that is quoted back. */
    js_each (cut, answer->trimmed)
        if (str_eq(js_str(cut, "label"), CHANGE_LABEL))
            return (struct lapse){"TRIMMED", "saw only some of the change",
                                  "The change was trimmed to fit its context window. Give it a "
                                  "larger one, or set its true context_window in config.json."};
    return (struct lapse){0};
}

static json_t *new_result(const json_t *assignment, const struct answer *answer)
{
    json_t *result = json_object();
    js_set_str(result, "agent", js_str(assignment, "reviewer"));
    js_set_str(result, "model_id", answer->request->who->id);
    js_set_str(result, "status", status_names[STATUS_OK]);
    js_set_int(result, "findings", 0);
    js_copy(result, assignment, "parts");
    js_set_str(result, "session_id", NULL);
    js_set_str(result, "error", NULL);
    return result;
}

/* A reviewer's parts make one result, which has the first session and the first lapse. */
static void add_reply(struct arena *arena, json_t *result, const struct reply *reply)
{
    const struct answer *answer = reply->answer;
    struct lapse lapse = lapse_of(reply);
    js_set_int(result, "findings", js_int(result, "findings", 0) + (int64_t)reply->reading.count);
    if (!js_str(result, "session_id"))
        js_set_str(result, "session_id", answer->session);
    if (lapse.status && !js_str(result, "error")) {
        js_set_str(result, "status", lapse.status);
        js_set_str(result, "error", lapse.error);
    }
    const char *earlier = js_str(result, "reply");
    if (reply->verbatim)
        js_set_str(result, "reply",
                   earlier ? arena_printf(arena, "%s\n\n%s", earlier, reply->verbatim)
                           : reply->verbatim);
}

static void add_results(struct arena *arena, const json_t *inputs, const struct reply *replies,
                        json_t *results)
{
    json_t *result = NULL;
    js_each (assignment, js_at(inputs, "assignments")) {
        if (js_int(assignment, "part", 1) == 1)
            result = js_push(results, new_result(assignment, replies->answer));
        add_reply(arena, result, replies++);
    }
}

static json_t *all_findings(struct arena *arena, const json_t *inputs, const struct reply *replies)
{
    const json_t *assignments = js_at(inputs, "assignments");
    struct sources sources = sources_read(arena, js_at(inputs, "files"));
    sources.withheld = js_str(inputs, "withheld");
    sources.staged = js_at(inputs, "staged");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(assignments); i++)
        count += replies[i].reading.count;
    struct finding *findings = arena_array(arena, count, sizeof *findings), *next = findings;
    js_each (assignment, assignments) {
        for (size_t i = 0; i < replies->reading.count; i++, next++) {
            *next = replies->reading.list[i];
            next->reviewer = js_str(assignment, "reviewer");
            ground_finding(arena, &sources, js_str(inputs, "folder"), next);
        }
        replies++;
    }
    return merge_findings(arena, findings, count);
}

/* "This review is incomplete: ...", or NULL if it is not. */
static const char *shortfall(struct arena *arena, const json_t *inputs, const struct reply *replies)
{
    json_t *gaps = js_own(arena, json_array());
    for (size_t i = 0; i < json_array_size(js_at(inputs, "assignments")); i++)
        if (lapse_of(&replies[i]).status)
            js_push(gaps, json_sprintf("%s %s", replies[i].answer->request->slug,
                                       lapse_of(&replies[i]).what));
    js_each (note, js_at(inputs, "left_out"))
        js_push(gaps, json_sprintf("%s could not be asked", js_str(note, "name")));
    js_each (file, js_at(inputs, "skipped"))
        if (js_true(file, "unread"))
            js_push(gaps, json_sprintf("%s was not read (%s)", js_str(file, "file"),
                                       js_str(file, "reason")));
    size_t count = json_array_size(gaps);
    const char **named = js_names(arena, gaps);
    named[MIN(count, MOST_NAMED)] = NULL;
    const char *rest =
        count > MOST_NAMED ? arena_printf(arena, "; and %zu more", count - MOST_NAMED) : "";
    return count ? arena_printf(arena, "This review is incomplete: %s%s.",
                                str_join(arena, named, "; "), rest)
                 : NULL;
}

static const char *tally(struct arena *arena, const json_t *findings)
{
    struct buf text = {0};
    for (const char *const *name = severity_names; *name; name++) {
        size_t count = 0;
        js_each (finding, findings)
            count += str_eq(js_str(finding, "severity"), *name);
        if (count)
            buf_printf(&text, "%s%zu %s", text.length ? ", " : "", count, *name);
    }
    return buf_finish(&text, arena);
}

static const char *summary(struct arena *arena, const json_t *outcome)
{
    const json_t *findings = js_at(outcome, "findings");
    const char *scope = js_str(outcome, "scope");
    size_t files = (size_t)js_int(outcome, "files_changed", 0);
    if (!files)
        return arena_printf(arena, "There is nothing to review in %s%s, so nobody was asked.",
                            scope, js_at(outcome, "skipped.0") ? " but for the skipped files" : "");
    if (!json_array_size(findings) && !js_true(outcome, "complete"))
        return "No findings came back, but this is not a clean review.";
    const char *found =
        json_array_size(findings)
            ? arena_printf(arena, "%s (%s)",
                           format_count(arena, (int64_t)json_array_size(findings), "finding"),
                           tally(arena, findings))
            : "No findings";
    return arena_printf(
        arena, "%s in %s: %s, %s.", found, scope, format_count(arena, (int64_t)files, "file"),
        format_count(arena, (int64_t)json_array_size(js_at(outcome, "results")), "reviewer"));
}

void outcome_finish(struct run *run, const json_t *inputs, const struct reply *replies,
                    json_t *outcome)
{
    struct arena *arena = run_arena(run);
    const char *gaps = shortfall(arena, inputs, replies);
    if (gaps)
        run_shortfall(run, gaps);
    js_set_bool(outcome, "complete", !gaps);
    js_set(outcome, "findings", all_findings(arena, inputs, replies));
    add_results(arena, inputs, replies, js_at(outcome, "results"));
    js_set_str(outcome, "summary", summary(arena, outcome));
}
