#include "methods/delphi/preset.h"

#include "base/embed.h"
#include "base/str.h"
#include "catalog/available.h"
#include "engine/budget.h"

const char *const preset_names[] = {"quick", "balanced", "research", "factcheck", NULL};

enum {
    CORE_SEATS = 3,
    MOST_SEATS = 5,
    MOST_OPTIONS = 48,
    TYPICAL_MOST_ROUNDS = 3,
};

/* A panel's merit is its members' strengths, each from 0 to 100, and these. */
enum {
    FOR_A_FAMILY = 30,
    FOR_SEARCHING = 20,
    AGAINST_SLOWNESS = 40,
    AGAINST_TWICE_THE_AIM = 400,
    PADDING_GAP = 10, /* a model this much weaker than the rest would only pad the panel */
};

struct option {
    const struct panellist *who;
    double merit;
    double as_member, as_administrator; /* typical costs, as shares of the aim */
};

struct choice {
    const struct option *seats[MOST_SEATS];
    size_t count;
};

json_t *preset_load(struct arena *arena, const char *name)
{
    return json_object_get(js_read(arena, embed_text("delphi-presets.json")), name);
}

int64_t preset_typical_rounds(int64_t max_rounds)
{
    return max_rounds > TYPICAL_MOST_ROUNDS ? TYPICAL_MOST_ROUNDS : MIN(max_rounds, 2);
}

/* Priced for a short question, so that a preset seats the same models whatever is attached. */
static struct option appraise(const struct panellist *who, const json_t *preset)
{
    struct request blind = {.who = who, .effort = js_str(preset, "effort")}, later = blind;
    blind.search = who->searches && js_true(preset, "grounding");
    later.reads = CORE_SEATS + 1;
    double aim = js_num(preset, "aim_usd", 1);
    double first = money_to_usd(budget_typical(&blind)) / aim;
    double each = money_to_usd(budget_typical(&later)) / aim;
    bool is_slow = js_true(preset, "fast") && panellist_is_advisor(who);
    int64_t rounds = preset_typical_rounds(js_int(preset, "max_rounds", 1));
    return (struct option){
        .who = who,
        .merit = who->strength + blind.search * FOR_SEARCHING - is_slow * AGAINST_SLOWNESS,
        .as_member = first + (double)(rounds - 1) * each,
        .as_administrator = 2 * each,
    };
}

static size_t list_options(struct catalog *catalog, const json_t *preset, struct option *options)
{
    struct candidates all = available_all(catalog);
    json_t *seen = js_own(catalog->arena, json_object());
    size_t count = 0;
    for (size_t i = 0; i < all.count && count < MOST_OPTIONS; i++) {
        const struct panellist *who = all.list[i];
        if (json_is_false(js_at(catalog_row(catalog, "models", who->name), "in_auto")) ||
            json_object_get(seen, who->identity))
            continue;
        js_set_bool(seen, who->identity, true);
        options[count++] = appraise(who, preset);
    }
    return count;
}

/* The first seat is the strongest, and administers. */
static double share_of_aim(const struct choice *choice)
{
    double share = choice->seats[0]->as_administrator;
    for (size_t i = 0; i < choice->count; i++)
        share += choice->seats[i]->as_member;
    return share;
}

static bool has_family(const struct choice *choice, size_t among, const struct option *option)
{
    for (size_t i = 0; i < among; i++)
        if (str_eq(choice->seats[i]->who->family, option->who->family))
            return true;
    return false;
}

static double merit(const struct choice *choice)
{
    double overspend = share_of_aim(choice) - 1;
    double sum = -AGAINST_TWICE_THE_AIM * MAX(overspend, 0);
    for (size_t i = 0; i < choice->count; i++)
        sum += choice->seats[i]->merit + !has_family(choice, i, choice->seats[i]) * FOR_A_FAMILY;
    return sum;
}

/* Tries every pair and trio. A pair wins only where any third would be far beyond the aim. */
static struct choice best_core(const struct option *options, size_t count)
{
    struct choice best = {{&options[0], &options[1]}, 2};
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            for (size_t c = b; c < count; c++) {
                struct choice next = {{&options[a], &options[b], &options[c]},
                                      c == b ? 2 : CORE_SEATS};
                if (merit(&next) > merit(&best))
                    best = next;
            }
    return best;
}

static void add_peers(struct choice *choice, const struct option *options, size_t count,
                      size_t most)
{
    int weakest = choice->seats[choice->count - 1]->who->strength;
    for (const struct option *option = choice->seats[0];
         option < options + count && choice->count < most; option++)
        if (!has_family(choice, choice->count, option) &&
            option->who->strength > weakest - PADDING_GAP &&
            share_of_aim(choice) + option->as_member <= 1)
            choice->seats[choice->count++] = option;
}

json_t *preset_models(struct catalog *catalog, const json_t *preset)
{
    struct option options[MOST_OPTIONS];
    size_t count = list_options(catalog, preset, options);
    if (count < 2)
        return NULL;
    struct choice choice = best_core(options, count);
    size_t most = (size_t)js_int(preset, "most_seats", CORE_SEATS);
    add_peers(&choice, options, count, MIN(most, MOST_SEATS));

    json_t *names = js_own(catalog->arena, json_array());
    for (size_t i = 0; i < choice.count; i++)
        js_push(names, js_text(choice.seats[i]->who->name));
    return names;
}
