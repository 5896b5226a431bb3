#include "cli/render.h"

#include "base/format.h"
#include "base/str.h"
#include "cli/table.h"

/* One of a listing's tables. What is not usable is only named, at the end. */
struct section {
    const char *key;
    const char *align;
    const char *headings[6];
    void (*add_row)(struct arena *arena, struct table *table, const json_t *item);
};

static void add_provider(struct arena *arena, struct table *table, const json_t *provider)
{
    const char *name = js_str(provider, "key_variable"), *from = js_str(provider, "key_source");
    const char *key = name && from ? arena_printf(arena, "%s (%s)", name, from) : from;
    table_row(table, js_str(provider, "name"), js_str(provider, "privacy_tier"),
              key ? key : "none needed", js_str(provider, "base_url"));
}

static const char *price_of(struct arena *arena, const json_t *model)
{
    double input = js_num(model, "input_usd_per_mtok", -1);
    double output = js_num(model, "output_usd_per_mtok", -1);
    if (input < 0 || output < 0)
        return str_eq(js_str(model, "privacy_tier"), "local") ? "free" : "unpriced";
    return input == 0 && output == 0 ? "free" : arena_printf(arena, "$%g/$%g", input, output);
}

static void add_model(struct arena *arena, struct table *table, const json_t *model)
{
    int64_t window = js_int(model, "context_window", 0);
    table_row(table, js_str(model, "name"), js_str(model, "model_id"),
              js_str(model, "privacy_tier"), price_of(arena, model),
              window ? format_number(arena, window) : "");
}

static void add_tier(struct arena *arena, struct table *table, const json_t *tier)
{
    const char *members = format_names(arena, js_at(tier, "members"));
    size_t missing = json_array_size(js_at(tier, "left_out"));
    if (missing)
        members = arena_printf(arena, "%s " DIM "(%zu left out)" PLAIN, members, missing);
    table_row(table, js_str(tier, "name"),
              format_usd(arena, js_num(tier, "typical_usd", 0), js_true(tier, "cost_known")),
              members);
}

static const struct section sections[] = {
    {"providers", "llll", {"Provider", "Privacy", "Key", "URL"}, add_provider},
    {"models", "lllrr", {"Model", "Id", "Privacy", "In/out", "Context"}, add_model},
    {"tiers", "lrl", {"Tier", "Typical", "Members"}, add_tier},
};

static bool is_usable(const json_t *item)
{
    return js_true(item, "usable") || json_array_size(js_at(item, "members")) > 0;
}

static void print_usable(struct cli *cli, const struct section *section, const json_t *items)
{
    struct table table = {.align = section->align, .has_header = true};
    for (const char *const *heading = section->headings; *heading; heading++)
        table_add(&table, *heading);
    size_t rows = 0;
    js_each (item, items) {
        if (is_usable(item)) {
            section->add_row(cli->arena, &table, item);
            rows++;
        }
    }
    const char *lines = table_finish(&table, cli->arena, console_width(&cli->out));
    if (rows)
        console_print(&cli->out, arena_printf(cli->arena, "\n%s", lines));
    js_each (item, items)
        if (is_usable(item) && js_str(item, "note"))
            console_say(&cli->out, DIM "%s: %s" PLAIN, js_str_or(item, "name", ""),
                        js_str(item, "note"));
}

static void print_unusable(struct cli *cli, const char *what, const json_t *items)
{
    struct buf names = {0};
    js_each (item, items) {
        if (is_usable(item))
            continue;
        buf_separate(&names, ", ");
        buf_puts(&names, js_str_or(item, "name", ""));
        if (js_str(item, "key_variable"))
            buf_printf(&names, " (%s)", js_str(item, "key_variable"));
    }
    if (names.length)
        console_say(&cli->out, "\n" DIM "Other %s, not usable now: %s." PLAIN, what,
                    buf_text(&names));
    buf_release(&names);
}

void render_models(struct cli *cli, const json_t *result)
{
    const char *tier = js_str_or(result, "default_tier", "auto");
    const char *chosen = format_names(cli->arena, js_at(result, "auto"));
    if (js_str(result, "notice")) {
        console_say(&cli->out, "%s", js_str(result, "notice"));
        return;
    }
    if (str_eq(tier, "auto"))
        console_say(&cli->out, "By default a question goes to " BOLD "%s" PLAIN ".", chosen);
    else
        console_say(&cli->out, "By default a question goes to the tier " BOLD "%s" PLAIN ".", tier);

    for (size_t i = 0; i < COUNT(sections); i++)
        print_usable(cli, &sections[i], js_at(result, sections[i].key));
    for (size_t i = 0; i < COUNT(sections); i++)
        print_unusable(cli, sections[i].key, js_at(result, sections[i].key));
    console_say(&cli->out,
                "\n" DIM "Prices are for a million tokens, as of %s. `consult models refresh` "
                "updates them." PLAIN,
                js_str_or(result, "prices_as_of", "this release"));
}

void render_refresh(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    const json_t *changed = js_at(result, "changed"), *moved = js_at(result, "moved");
    console_say(&cli->out, "Read %s from %s. %s changed.",
                format_count(arena, js_int(result, "models", 0), "model"),
                js_str_or(result, "source", ""),
                format_count(arena, (int64_t)json_array_size(changed), "price"));
    js_each (price, changed)
        console_say(&cli->out, "  %s: was %s, now %s", js_str_or(price, "model_id", ""),
                    js_str_or(price, "was", "unpriced"), js_str_or(price, "now", "unpriced"));
    js_each (alias, moved)
        console_say(&cli->out, "%s now means %s, not %s.", js_str_or(alias, "alias", ""),
                    js_str_or(alias, "to", ""), js_str_or(alias, "from", ""));
    if (json_array_size(js_at(result, "missing")))
        console_say(&cli->out, YELLOW "Not listed there, so left as they were:" PLAIN " %s.",
                    format_names(arena, js_at(result, "missing")));
}
