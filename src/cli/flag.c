#include "cli/flag.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/str.h"

static json_t *file_item(const char *path, struct error *err)
{
    (void)err;
    return js_text(path);
}

static json_t *diff_item(const char *range, struct error *err)
{
    const char *dots = strstr(range, "..");
    if (!*range || dots == range || (dots && (!dots[2] || dots[2] == '.')))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "--diff cannot read \"%s\". Write BASE or BASE..HEAD, as in --diff main.",
                         range);
    struct buf base = {0};
    buf_add(&base, range, dots ? (size_t)(dots - range) : strlen(range));
    json_t *item = must(json_object());
    js_set_str(item, "source", "git_diff");
    js_set_str(item, "base", buf_text(&base));
    js_set_optional(item, "head", dots ? dots + 2 : NULL);
    buf_release(&base);
    return item;
}

static const struct flag attachment_shorthands[] = {
    {"--file", "-f", "FILE", "Attach a file; repeat it for more", .make_item = file_item},
    {"--diff", NULL, "BASE[..HEAD]", "Attach a git diff", .make_item = diff_item},
};

static const char *const value_labels[] = {
    [PARAM_STRING] = "TEXT",   [PARAM_INTEGER] = "N",
    [PARAM_NUMBER] = "N",      [PARAM_BOOLEAN] = NULL,
    [PARAM_STRINGS] = "A,B",   [PARAM_TEXTS] = "TEXT",
    [PARAM_MODELS] = "A,B",    [PARAM_ATTACHMENTS] = "FILE|JSON",
    [PARAM_MAP] = "KEY=VALUE", [PARAM_ID] = "ID",
    [PARAM_MOVES] = "JSON",
};

/* Both max_run_usd and diversePersonas become words with hyphens between. */
static const char *flag_name(struct arena *arena, const char *prefix, const char *param_name)
{
    struct buf name = {0};
    buf_puts(&name, prefix);
    for (const char *at = param_name; *at; at++) {
        if (*at == '_' || isupper((unsigned char)*at))
            buf_putc(&name, '-');
        if (*at != '_')
            buf_putc(&name, (char)tolower((unsigned char)*at));
    }
    return buf_finish(&name, arena);
}

const struct flag *flags_of(struct arena *arena, const struct param *const *params)
{
    size_t count = 0;
    while (params[count])
        count++;
    size_t most = count * (1 + COUNT(attachment_shorthands));
    struct flag *flags = arena_array(arena, most + 1, sizeof *flags), *next = flags;

    for (size_t i = 0; i < count; i++) {
        const struct param *param = params[i];
        for (size_t j = 0; param->type == PARAM_ATTACHMENTS && j < COUNT(attachment_shorthands);
             j++) {
            *next = attachment_shorthands[j];
            next++->param = param;
        }
        *next++ = (struct flag){
            .name = flag_name(arena, "--", param->name),
            .short_name = str_eq(param->name, "models") ? "-m" : NULL,
            .value_label = value_labels[param->type],
            .help = param->help,
            .param = param,
        };
        if (param->type == PARAM_BOOLEAN)
            *next++ = (struct flag){flag_name(arena, "--no-", param->name), .param = param,
                                    .is_negation = true};
    }
    return flags;
}

const struct flag *flag_find(const struct flag *flags, const char *typed)
{
    size_t length = strcspn(typed, "=");
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (strlen(flag->name) == length && str_starts(typed, flag->name))
            return flag;
        /* -models is a dash short, not -m with the value "odels". */
        if (flag->short_name && str_starts(typed, flag->short_name) &&
            !str_eq(typed, flag->name + 1))
            return flag;
    }
    return NULL;
}

const char *flag_attached_value(const char *typed)
{
    if (typed[1] != '-')
        return typed[2] ? typed + 2 + (typed[2] == '=') : NULL;
    const char *equals = strchr(typed, '=');
    return equals ? equals + 1 : NULL;
}

/* One flag's share of a list or map, read by the rules that the operation would use. */
static json_t *read_share(struct arena *arena, const struct flag *flag, const char *value,
                          struct error *err)
{
    if (flag->make_item) {
        json_t *item = flag->make_item(value, err);
        return item ? js_own(arena, must(json_pack("[o]", item))) : NULL;
    }
    struct param unbounded = *flag->param;
    unbounded.min = unbounded.max = 0;
    json_t *alone = js_own(arena, must(json_object()));
    js_set_str(alone, unbounded.name, value);
    return json_object_get(
        params_check(arena, (const struct param *[]){&unbounded, NULL}, alone, err),
        unbounded.name);
}

bool flag_adds_up(const struct flag *flag)
{
    enum param_type type = flag->param->type;
    return type == PARAM_STRINGS || type == PARAM_TEXTS || type == PARAM_MODELS ||
           type == PARAM_ATTACHMENTS || type == PARAM_MAP;
}

int flag_apply(struct arena *arena, const struct flag *flag, const char *value, json_t *args,
               struct error *err)
{
    const char *name = flag->param->name;
    if (flag->is_negation && value)
        return fail_with(err, ERROR_INVALID_INPUT, "%s takes no value. Leave out \"=%s\".",
                         flag->name, value);
    /* An operation would take it for absent, but here it is more likely an unset variable. */
    if (value && str_blank(value) && !flag->make_item)
        return fail_with(err, ERROR_INVALID_INPUT, "%s is empty. Give it a value, or leave it out.",
                         flag->name);
    if (!flag_adds_up(flag)) {
        js_set_str(args, name, value ? value : flag->is_negation ? "false" : "true");
        return 0;
    }

    json_t *share = read_share(arena, flag, value, err), *so_far = json_object_get(args, name);
    if (!share)
        return -1;
    if (!so_far)
        js_set(args, name, json_incref(share));
    else if (json_is_array(so_far))
        json_array_extend(so_far, share);
    else
        json_object_update(so_far, share);
    return 0;
}
