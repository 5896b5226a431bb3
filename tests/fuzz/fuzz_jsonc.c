/* JSON with comments: reading it, and editing it in place. */
#include "base/jsonc.h"
#include "fuzz.h"

static void check_blanking(const struct input *input)
{
    char *blanked = arena_strdup(input->arena, input->text);
    jsonc_blank(blanked);
    for (size_t i = 0; input->text[i]; i++)
        require(blanked[i] == input->text[i] || (blanked[i] == ' ' && input->text[i] != '\n'));
    if (js_read(input->arena, input->text))
        require(str_eq(blanked, input->text));

    const json_t *root = js_read(input->arena, blanked);
    if (!json_object_size(root))
        return;
    int line = jsonc_line(blanked, KEYS(*js_names(input->arena, root), "absent"));
    require(line >= 1 && (size_t)line <= fuzz_count(blanked, strlen(blanked), '\n') + 1);
}

void fuzz_one(struct input *input)
{
    check_blanking(input);
    /* An 8-bit file is edited as it is, so this text need not be UTF-8. */
    fuzz_edits(input, &edit_jsonc, arena_strndup(input->arena, input->bytes, input->length));
}
