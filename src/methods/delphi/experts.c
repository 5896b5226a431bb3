#include "methods/delphi/experts.h"

#include "base/embed.h"
#include "base/template.h"
#include "methods/delphi/reading.h"

enum {
    FOCUS_BYTES = 80,
    SENTENCE_BYTES = 300
};

const char *const experts_fields[] = {"security",    "finance",      "medical",   "legal",
                                      "engineering", "data-science", "economics", "architecture",
                                      "devops",      "product",      NULL};

static const char *role_brief(struct arena *arena, const char *role, const char *focus)
{
    return template_fill(arena, "delphi-role", "role", role, "focus", focus, NULL);
}

void experts_assign(struct arena *arena, struct panel *panel, const char *field, bool diverse)
{
    const json_t *fields = js_read(arena, embed_text("delphi-fields.json"));
    const json_t *row = json_object_get(fields, field ? field : "general");
    const json_t *roles = js_at(row, "roles");
    const char **titles = js_names(arena, roles);
    const char *expert =
        template_fill(arena, "delphi-field", "subject", js_str(row, "subject"), NULL);
    for (size_t i = 0; i < panel->count; i++) {
        struct panellist *who = panel->members[i];
        if (who->stance)
            continue;
        const char *title = titles[i % json_object_size(roles)];
        who->stance = diverse ? title : field;
        who->brief = diverse ? arena_printf(arena, "%s %s", expert,
                                            role_brief(arena, title, js_str(roles, title)))
                             : expert;
    }
}

static bool is_expert(const json_t *entry)
{
    return says_something(js_str(entry, "focus")) && says_something(js_str(entry, "perspective"));
}

bool experts_fit(const json_t *design)
{
    js_each (entry, js_at(design, "experts"))
        if (is_expert(entry))
            return true;
    return false;
}

json_t *experts_apply(struct arena *arena, struct panel *panel, const json_t *design)
{
    json_t *experts = json_array();
    size_t seat = 0;
    js_each (entry, js_at(design, "experts")) {
        while (seat < panel->count && panel->members[seat]->stance)
            seat++;
        if (seat == panel->count || !is_expert(entry))
            continue;
        struct panellist *who = panel->members[seat];
        const char *perspective = remark_of(arena, js_str(entry, "perspective"), SENTENCE_BYTES);
        who->stance = remark_of(arena, js_str(entry, "focus"), FOCUS_BYTES);
        who->brief = role_brief(arena, who->stance, perspective);

        json_t *expert = js_push(experts, json_object());
        js_set_str(expert, "member", who->slug);
        js_set_str(expert, "focus", who->stance);
        js_set_str(expert, "perspective", perspective);
        js_set_str(expert, "reason", remark_of(arena, js_str(entry, "reason"), SENTENCE_BYTES));
    }
    return experts;
}
