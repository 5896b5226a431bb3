#include "engine/budget.h"
#include "methods/delphi/allowance.h"
#include "methods/delphi/delphi.h"
#include "methods/delphi/inputs.h"
#include "methods/delphi/preset.h"

static double cost_of(struct arena *arena, const json_t *inputs, int64_t rounds, bool *known)
{
    struct plan plan = requests_plan(arena, inputs, rounds, true);
    if (!allowance_bound_tokens(inputs, 0, &plan))
        return 0;
    money total = 0;
    for (size_t i = 0; i < plan.count; i++) {
        total += budget_typical(&plan.requests[i]);
        *known = *known && plan.requests[i].who->price.known;
    }
    return money_to_usd(total);
}

int delphi_estimate(const struct setup *setup, json_t *result, struct error *err)
{
    struct arena *arena = setup->arena;
    json_t *inputs = js_own(arena, json_object());
    if (delphi_resolve(setup, inputs, err) < 0)
        return -1;
    int64_t most = js_int(inputs, "max_rounds", 1), typical = preset_typical_rounds(most);
    bool known = true;
    js_set_num(result, "estimated_usd", cost_of(arena, inputs, typical, &known));
    js_set_num(result, "all_rounds_usd", cost_of(arena, inputs, most, &known));
    js_set_bool(result, "cost_known", known);
    js_copy(result, inputs, "preset");
    js_set_int(result, "typical_rounds", typical);
    js_copy(result, inputs, "max_rounds");
    js_copy(result, inputs, "grounding");
    json_t *models = js_set(result, "models", json_array());
    js_each (member, js_at(inputs, "panel"))
        js_push(models, js_text(js_str(member, "name")));
    js_set_str(result, "administrator", js_str(inputs, "synthesisers.0.name"));
    return 0;
}
