#include "knowledge/docx_styles.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"

/* Styles may be based on each other in a ring. */
#define ANCESTOR_LIMIT 10
#define STYLE_LIMIT 10000

static const char *const properties[] = {"name", "outlineLvl", "numId", "basedOn", NULL};

struct reading {
    json_t *styles; /* {id: {property: value}} */
    json_t *current;
};

static bool on_start(void *data, const char *name, const char **attributes)
{
    struct reading *reading = data;
    if (str_eq(name, "style")) {
        const char *id = xml_attribute(attributes, "styleId");
        if (!id || json_object_size(reading->styles) >= STYLE_LIMIT)
            return false;
        reading->current = json_object();
        json_object_set_new(reading->styles, id, reading->current);
    }
    const char *value = xml_attribute(attributes, "val");
    if (reading->current && value && str_index(properties, name) >= 0)
        json_object_set_new(reading->current, name, json_string(value));
    return !str_eq(name, "pPrChange");
}

const json_t *docx_styles_read(struct arena *arena, zip_t *zip, const char *part)
{
    struct reading reading = {.styles = js_own(arena, json_object())};
    struct xml_reader reader = {.start = on_start, .data = &reading};
    return xml_read_part(zip, part, &reader) ? reading.styles : NULL;
}

/* Built-in styles keep their English names in every language. Only their ids are translated. */
static int level_named(const char *name)
{
    if (!strcasecmp(name, "title"))
        return 1;
    if (strncasecmp(name, "heading", strlen("heading")))
        return 0;
    name += strlen("heading");
    name += *name == ' ';
    return *name >= '1' && *name <= '9' ? *name - '0' : 0;
}

void docx_style_apply(struct docx_style *style, const char *name, const char *value)
{
    if (!value)
        return;
    if (str_eq(name, "numId"))
        style->is_item = !str_eq(value, "0");
    else if (str_eq(name, "outlineLvl"))
        style->heading = *value >= '0' && *value <= '8' ? *value - '0' + 1 : 0;
    else if (str_eq(name, "name") && level_named(value))
        style->heading = level_named(value);
}

static struct docx_style inherit(const json_t *styles, const char *id, int depth)
{
    if (!id || !depth)
        return (struct docx_style){0};
    const json_t *own = json_object_get(styles, id);
    if (!own)
        return (struct docx_style){.heading = level_named(id)};
    const char *parent = json_string_value(json_object_get(own, "basedOn"));
    struct docx_style style = inherit(styles, parent, depth - 1);
    for (const char *const *name = properties; *name; name++)
        docx_style_apply(&style, *name, json_string_value(json_object_get(own, *name)));
    return style;
}

struct docx_style docx_style_of(const json_t *styles, const char *id)
{
    return inherit(styles, id, ANCESTOR_LIMIT);
}
