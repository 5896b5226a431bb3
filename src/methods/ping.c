#include "methods/ping.h"
#include "base/str.h"
#include "catalog/available.h"
#include "methods/answers.h"
#include "methods/outbound.h"

#define QUESTION "Reply with the one word OK."

enum {
    LEAST_OUTPUT = 16
};

static void add_cheapest_of_each(struct panel *panel, const struct candidates *all,
                                 const json_t *args)
{
    const char *only = js_str(args, "provider");
    for (size_t i = 0; i < all->count; i++) {
        struct panellist *who = all->list[i];
        if (!js_true(args, panellist_is_advisor(who) ? "ask" : "ping") ||
            (only && !str_eq(only, who->provider)))
            continue;
        size_t seat = 0;
        while (seat < panel->count && !str_eq(panel->members[seat]->provider, who->provider))
            seat++;
        if (seat == panel->count && seat < PANEL_LIMIT)
            panel->members[panel->count++] = who;
        else if (seat < panel->count &&
                 price_worst(&who->price, 1, 1) <= price_worst(&panel->members[seat]->price, 1, 1))
            panel->members[seat] = who;
    }
}

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    struct candidates all = available_all(setup->catalog);
    struct panel panel = {0};
    add_cheapest_of_each(&panel, &all, setup->args);
    if (!panel.count && js_str(setup->args, "provider"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s has no model that may be called. Give it one under \"models\" in "
                         "config.json, within max_privacy_tier.",
                         js_str(setup->args, "provider"));
    for (size_t i = 0; i < panel.count; i++)
        panel.members[i]->slug = str_replace(setup->arena, panel.members[i]->provider, "/", "-");
    js_set_str(inputs, "prompt", QUESTION);
    js_set(inputs, "panel", panel_to_json(&panel));
    js_set_str(inputs, "cwd", outbound_folder(setup, err));
    return js_str(inputs, "cwd") ? 0 : -1;
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    (void)err;
    struct arena *arena = run_arena(run);
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    struct request *requests = arena_array(arena, panel->count, sizeof *requests);
    for (size_t i = 0; i < panel->count; i++) {
        requests[i] = (struct request){.who = panel->members[i],
                                       .role = ROLE_MEMBER,
                                       .slug = panel->members[i]->slug,
                                       .max_output = LEAST_OUTPUT,
                                       .cwd = js_str(inputs, "cwd"),
                                       .one_attempt = true};
        prompt_add(arena, &requests[i].prompt, QUESTION);
    }
    const struct answers *answers = answers_collect(run, inputs, requests, panel->count);

    json_t *replies = js_set(outcome, "replies", json_array());
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++) {
        /* A reasoning model spends so small a limit on thought, and has still shown that it works.
         */
        bool works = answer_is_usable(seat->answer) ||
                     (seat->answer->status == STATUS_EMPTY && !panellist_is_advisor(seat->who));
        json_t *reply = js_push(replies, json_object());
        js_set_str(reply, "model_id", seat->who->id);
        js_set_int(reply, "latency_ms", seat->answer->latency_ms);
        js_set_str(reply, "error", works ? NULL : seat->answer->error);
    }
    return 0;
}

const struct method method_ping = {resolve, execute};
