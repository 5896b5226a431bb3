/* An edit reads back as the value that was set, and leaves the rest of the file alone. */
#include "fuzz.h"

#define MOST_KEYS 4
#define NEW_KEY "new \"key\""

static const char *const values[] = {
    "7",
    "\"a \\\"b\\\" // c # d \\\\ \\n\\u007f é\"",
    "[true, \"x\"]",
    "{\"command\": \"consult\", \"args\": [\"serve\"], \"env\": {\"A.B\": \"1\"}}",
};

struct trial {
    struct arena *arena;
    const struct edit_format *format;
    const char *text;
    const char *keys[MOST_KEYS + 2];
    size_t depth; /* of the object that holds the last key */
};

static json_t *read_text(const struct trial *trial, const char *text)
{
    struct error err;
    return edit_read(trial->arena, trial->format, text, &err);
}

static const char *pick_key(struct input *input, const json_t *object)
{
    size_t count = json_object_size(object);
    return count ? js_names(input->arena, object)[fuzz_pick(input, count)] : NULL;
}

/* Goes some way down, and gives the object at which it stopped. */
static const json_t *descend(struct input *input, struct trial *trial, const json_t *object)
{
    for (; trial->depth < MOST_KEYS && fuzz_pick(input, 4); trial->depth++) {
        const char *key = pick_key(input, object);
        if (!json_is_object(json_object_get(object, key)))
            break;
        trial->keys[trial->depth] = key;
        object = json_object_get(object, key);
    }
    return object;
}

/* The text's meaning without the last key, and without the objects that this leaves empty. */
static const json_t *the_rest(const struct trial *trial, const char *text)
{
    json_t *chain[MOST_KEYS + 1] = {read_text(trial, text)};
    require(chain[0]);
    for (size_t i = 0; i < trial->depth; i++)
        chain[i + 1] = json_object_get(chain[i], trial->keys[i]);
    for (size_t i = trial->depth + 1; i--;) {
        json_object_del(chain[i], trial->keys[i]);
        if (json_object_size(chain[i]))
            break;
    }
    return chain[0];
}

/* NULL if the edit was refused, as it may be in a file that repeats a key. */
static const char *edit(const struct trial *trial, const json_t *value)
{
    struct error err = {0};
    const char *edited =
        edit_set(trial->arena, trial->format, trial->text, trial->keys, value, &err);
    if (!edited) {
        require(*err.message);
        return NULL;
    }
    const json_t *found = edit_find(read_text(trial, edited), trial->keys);
    require(value ? json_equal(found, value) : !found);
    require(json_equal(the_rest(trial, edited), the_rest(trial, trial->text)));
    return edited;
}

/* Whether all but the white space of `old` is in `text`, in order. */
static bool only_grew(const char *old, const char *text)
{
    for (; *old; old++) {
        if (strchr(" \t\r\n", *old))
            continue;
        text = strchr(text, *old);
        if (!text++)
            return false;
    }
    return true;
}

void fuzz_edits(struct input *input, const struct edit_format *format, const char *text)
{
    struct trial trial = {.arena = input->arena, .format = format, .text = text};
    const json_t *root = read_text(&trial, text);
    if (!root)
        return;
    const json_t *holder = descend(input, &trial, root);
    const json_t *value = js_read(input->arena, values[fuzz_pick(input, COUNT(values))]);

    trial.keys[trial.depth] = pick_key(input, holder);
    if (trial.keys[trial.depth]) {
        edit(&trial, value);
        edit(&trial, NULL);
    }
    trial.keys[trial.depth] = NEW_KEY;
    const char *added = json_object_get(holder, NEW_KEY) ? NULL : edit(&trial, value);
    if (!added)
        return;
    require(only_grew(text, added));
    trial.text = added;
    require(edit(&trial, NULL));
}
