#include "methods/delphi/inputs.h"

#include "base/template.h"
#include "methods/delphi/document.h"
#include "methods/delphi/experts.h"
#include "methods/delphi/preset.h"
#include "methods/synthesis.h"

#define DEFAULT_THRESHOLD 0.85

/* The preset, with what the arguments say in place of its own values. */
static json_t *settle_preset(const struct setup *setup, json_t *inputs)
{
    const json_t *args = setup->args;
    const char *name = js_str_or(args, "preset", js_str(args, "claim") ? "factcheck" : "balanced");
    json_t *preset = preset_load(setup->arena, name);
    js_copy(preset, js_at(setup->catalog->settings, "defaults"), "effort");
    js_copy(preset, args, "effort");
    js_copy(preset, args, "grounding");
    js_set_str(inputs, "preset", name);
    js_set_int(inputs, "max_rounds", js_int(args, "max_rounds", js_int(preset, "max_rounds", 1)));
    js_copy(inputs, preset, "grounding");
    return preset;
}

/* The arguments as a plain panel would take them. With one model to hand, `auto` asks it thrice. */
static json_t *panel_arguments(const struct setup *setup, const json_t *preset)
{
    json_t *args = js_own(setup->arena, json_copy((json_t *)setup->args));
    js_set_bool(args, "extract_capsules", false);
    js_copy(args, preset, "effort");
    if (js_str(args, "claim"))
        js_set_str(
            args, "question",
            template_fill(setup->arena, "delphi-claim", "claim", js_str(args, "claim"), NULL));
    if (js_at(args, "models"))
        return args;
    json_t *models = preset_models(setup->catalog, preset);
    if (models)
        js_set(args, "models", json_incref(models));
    else
        js_set_str(args, "tier", "auto");
    return args;
}

static void brief_members(const struct setup *setup, struct panel *panel, json_t *inputs)
{
    const json_t *args = setup->args;
    const char *field = js_str(args, "expertise");
    bool diverse = js_true(args, "diversePersonas"), designed = js_true(args, "autoExpertise");
    js_set_optional(inputs, "expertise", field);
    js_set_bool(inputs, "auto_expertise", designed);
    if (!field && !diverse && !designed)
        return;
    /* The stances that `auto` gives a lone model make way for those that were asked for. */
    for (size_t i = 0; !js_at(args, "models") && i < panel->count; i++)
        panel->members[i]->stance = panel->members[i]->brief = NULL;
    if (!designed)
        experts_assign(setup->arena, panel, field, diverse);
    js_set(inputs, "panel", panel_to_json(panel));
}

int delphi_resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const json_t *args = setup->args;
    struct setup plain = *setup;
    plain.args = panel_arguments(setup, settle_preset(setup, inputs));
    struct panel *panel = answers_resolve(&plain, inputs, err);
    if (!panel)
        return -1;
    brief_members(setup, panel, inputs);
    js_copy(inputs, args, "claim");
    js_copy(inputs, args, "max_tokens");
    js_set_num(inputs, "threshold", js_num(args, "threshold", DEFAULT_THRESHOLD));
    js_set_str(inputs, "format", js_str_or(args, "format", document_formats[0]));
    return synthesis_resolve(setup, panel, js_str(args, "administrator"), NULL, inputs, err);
}
