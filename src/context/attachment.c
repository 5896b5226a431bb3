#include "context/attachment.h"

#include <string.h>

#include "base/base64.h"
#include "base/str.h"
#include "base/text.h"
#include "context/diff.h"
#include "context/image.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

#define LABEL_LIMIT 300

#define FORMS "Give a path, {path, label} or {source:\"git_diff\", base, head, repo_path, label}."

static const char *const file_keys[] = {"path", "label", NULL};
static const char *const diff_keys[] = {"source", "base", "head", "repo_path", "label", NULL};

/* A field that is null or blank counts as absent. */
static const char *field(const json_t *spec, const char *key)
{
    const char *text = js_str(spec, key);
    return str_blank(text) ? NULL : text;
}

/* Models fill in every field of a schema, so one of the other form is let pass if it is empty. */
static int check_fields(struct arena *arena, const json_t *spec, const char *const *known,
                        struct error *err)
{
    for (const char **key = js_names(arena, spec); *key; key++) {
        const json_t *value = json_object_get(spec, *key);
        if (json_is_null(value) || (json_is_string(value) && str_blank(json_string_value(value))))
            continue;
        if (str_index(known, *key) < 0)
            return fail_with(err, ERROR_INVALID_INPUT, "\"%s\" is not one of its fields.%s " FORMS,
                             str_excerpt(arena, *key, 80), str_suggest(arena, *key, known));
        if (!json_is_string(value))
            return fail_with(err, ERROR_INVALID_INPUT, "Its %s must be a string. " FORMS, *key);
    }
    return 0;
}

static json_t *describe(struct arena *arena, const char *label, const char *source, size_t bytes,
                        const char *encoding, const char *text)
{
    json_t *attachment = js_own(arena, json_object());
    js_set_str(attachment, "label", label);
    js_set_str(attachment, "source", source);
    js_set_int(attachment, "bytes", (int64_t)bytes);
    js_set_optional(attachment, "encoding", encoding);
    js_set_optional(attachment, "text", text);
    return attachment;
}

static const char *relative_name(struct arena *arena, const char *path)
{
    const char *cwd = env_cwd(arena);
    if (!cwd || str_eq(cwd, "/") || !path_within(path, cwd))
        return path;
    path += strlen(cwd);
    return path + strspn(path, "/");
}

static int add_image(struct arena *arena, json_t *attachment, const char *path,
                     const struct buf *bytes, struct error *err)
{
    struct image_header header = image_identify(bytes->data, bytes->length);
    if (!header.format)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is a binary file. Convert it to plain text, or leave it out.", path);
    if (!header.media_type)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is an image in the %s format, which cannot be attached. Convert it to "
                         "PNG, JPEG, WebP or GIF.",
                         path, header.format);
    if (!header.width)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is a %s image with a damaged header. Save it again, or leave it out.",
                         path, header.format);
    js_set_str(attachment, "media_type", header.media_type);
    js_set_int(attachment, "width", header.width);
    js_set_int(attachment, "height", header.height);
    js_set_str(attachment, "image_data", base64_encode(arena, bytes->data, bytes->length));
    return 0;
}

/* Text may happen to begin as an image does, so only a whole header comes before reading as text.
 */
static json_t *describe_file(struct arena *arena, const char *path, const char *real,
                             const struct buf *bytes, struct error *err)
{
    const char *encoding = NULL, *text = NULL;
    if (!image_identify(bytes->data, bytes->length).width)
        text = text_decode(arena, buf_text(bytes), bytes->length, &encoding);
    json_t *attachment =
        describe(arena, relative_name(arena, path), real, bytes->length, encoding, text);
    return text || add_image(arena, attachment, path, bytes, err) == 0 ? attachment : NULL;
}

static json_t *load_file(struct arena *arena, const char *path, const struct roots *roots,
                         struct error *err)
{
    if (!path || !*path)
        return fail_null(err, ERROR_INVALID_INPUT, "It has no path. " FORMS);
    const char *real = roots_resolve(arena, roots, path, err);
    if (!real)
        return NULL;
    struct buf bytes = {0};
    json_t *attachment = NULL;
    if (file_read(real, ATTACHMENT_LIMIT, &bytes, err) == 0)
        attachment = describe_file(arena, path, real, &bytes, err);
    buf_release(&bytes);
    return attachment;
}

static json_t *load_diff(struct arena *arena, const json_t *spec, const struct roots *roots,
                         struct error *err)
{
    const char *base = field(spec, "base"), *head = field(spec, "head");
    const char *folder = field(spec, "repo_path");
    if (!str_eq(field(spec, "source"), "git_diff"))
        return fail_null(err, ERROR_INVALID_INPUT, "Its source must be \"git_diff\". " FORMS);
    if (!base)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "A git diff needs a base. Give a commit, such as HEAD or main.");
    const struct git *git = git_open(arena, roots, folder ? folder : ".", err);
    const struct diff *diff = git ? diff_load(git, base, head, ATTACHMENT_LIMIT, err) : NULL;
    if (!diff)
        return NULL;
    const char *range = head ? arena_printf(arena, "%s..%s", base, head) : base;
    return describe(arena, arena_printf(arena, "git diff %s", range), range, diff->bytes,
                    diff->encoding, diff->text);
}

static json_t *load(struct arena *arena, const json_t *spec, const struct roots *roots,
                    struct error *err)
{
    if (!json_is_object(spec))
        return load_file(arena, json_string_value(spec), roots, err);
    bool is_diff = field(spec, "source") || field(spec, "base");
    if (check_fields(arena, spec, is_diff ? diff_keys : file_keys, err) < 0)
        return NULL;
    return is_diff ? load_diff(arena, spec, roots, err)
                   : load_file(arena, field(spec, "path"), roots, err);
}

/* `taken` is an object whose keys are the labels so far. */
static const char *unique_label(struct arena *arena, json_t *taken, const char *wanted)
{
    const char *line = str_excerpt(arena, wanted, LABEL_LIMIT), *label = line;
    for (int copy = 2; json_object_get(taken, label); copy++)
        label = arena_printf(arena, "%s (%d)", line, copy);
    js_set_bool(taken, label, true);
    return label;
}

json_t *attachments_load(struct arena *arena, const json_t *specs, const struct roots *roots,
                         struct error *err)
{
    if (json_array_size(specs) > ATTACHMENT_COUNT_LIMIT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "There are %zu attachments, and the limit is %d. Leave some out.",
                         json_array_size(specs), ATTACHMENT_COUNT_LIMIT);
    json_t *attachments = js_own(arena, json_array()), *taken = js_own(arena, json_object());
    js_each (spec, specs) {
        json_t *attachment = load(arena, spec, roots, err);
        if (!attachment) {
            error_prefix(err, "Attachment %zu: ", spec_index + 1);
            return NULL;
        }
        const char *label = field(spec, "label");
        label = unique_label(arena, taken, label ? label : js_str(attachment, "label"));
        js_set_str(attachment, "label", label);
        js_push(attachments, json_incref(attachment));
    }
    return attachments;
}
