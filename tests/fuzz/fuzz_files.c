/* The smaller formats of users' files: TOML, CSV, .env, .gitignore and the headers of images. */
#include <stdio.h>

#include "base/csv.h"
#include "catalog/dotenv.h"
#include "context/image.h"
#include "fuzz.h"
#include "knowledge/walk_ignore.h"
#include "os/path.h"

static json_t *rows_of(struct arena *arena, const char *text, char separator)
{
    struct csv csv = {.at = text, .separator = separator};
    json_t *rows = js_own(arena, json_array());
    for (;;) {
        const char *before = csv.at;
        json_t *cells = js_own(arena, json_array());
        struct error err;
        if (csv_next(&csv, cells, &err) != 1)
            return rows;
        require(csv.at > before && json_array_size(cells));
        json_array_append(rows, cells);
    }
}

/* Whatever was read comes back the same once every cell is quoted. */
static void check_csv(struct input *input)
{
    struct arena *arena = input->arena;
    char separator = ",;\t"[fuzz_pick(input, 3)];
    const json_t *rows = rows_of(arena, str_replace(arena, input->text, "\r", "\n"), separator);
    struct buf quoted = {0};
    js_each (row, rows)
        js_each (cell, row)
            buf_printf(&quoted, "\"%s\"%c",
                       str_replace(arena, json_string_value(cell), "\"", "\"\""),
                       cell_index + 1 < json_array_size(row) ? separator : '\n');
    require(json_equal(rows_of(arena, buf_finish(&quoted, arena), separator), rows));
}

static void check_dotenv(const struct input *input)
{
    const char *text = arena_printf(input->arena, "FIRST_OF_ALL=1\n%s", input->text);
    json_t *variables = dotenv_parse(input->arena, text), *value;
    require(json_object_get(variables, "FIRST_OF_ALL"));
    const char *name;
    json_object_foreach (variables, name, value)
        require(*name && !strpbrk(name, "= \n") && fuzz_is_text(json_string_value(value)));
}

/* The last rule wins, whatever came before it. */
static void check_ignore(const struct input *input)
{
    struct arena *arena = input->arena;
    const char *folder = fuzz_scratch();
    FILE *file = fopen(path_join(arena, folder, ".gitignore"), "w");
    require(file && fprintf(file, "%s\n!/kept\n/dropped\n", input->text) > 0 && !fclose(file));
    const struct ignore *rules = ignore_load(arena, NULL, folder);
    require(!ignore_matches(rules, path_join(arena, folder, "kept"), false));
    require(!rules || ignore_matches(rules, path_join(arena, folder, "dropped"), false));
    ignore_matches(rules, path_join(arena, folder, "a/a/build/b"), true);
}

static void check_image(const struct input *input)
{
    struct image_header header = image_identify(input->bytes, input->length);
    require(header.width >= 0 && header.height >= 0 && (header.format || !header.media_type));
    if (header.width && header.height)
        require(image_tokens(header.width, header.height) > 0);
}

void fuzz_one(struct input *input)
{
    fuzz_edits(input, &edit_toml, arena_strndup(input->arena, input->bytes, input->length));
    check_csv(input);
    check_dotenv(input);
    check_image(input);
    /* This one is read from disk, which is slow beside the others. */
    if (fuzz_pick(input, 4) == 0)
        check_ignore(input);
}
