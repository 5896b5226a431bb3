#include "backends/agents/version.h"

#include <string.h>
#include <sys/stat.h>

#include "backends/agents/files.h"
#include "base/str.h"
#include "base/utf8.h"
#include "os/path.h"

#define DIGITS "0123456789"
#define COMPLAINT_LIMIT 200

/* The first number with a dot in it, or NULL. */
static const char *version_in(struct arena *arena, const char *text)
{
    for (; (text = strpbrk(text, DIGITS)); text += strspn(text, DIGITS ".")) {
        const char *dot = text + strspn(text, DIGITS);
        if (*dot == '.' && strspn(dot + 1, DIGITS))
            return arena_strndup(arena, text, strspn(text, DIGITS "."));
    }
    return NULL;
}

static bool is_older(const char *version, const char *than)
{
    while (*than) {
        unsigned long ours = strtoul(version, NULL, 10), theirs = strtoul(than, NULL, 10);
        if (ours != theirs)
            return ours < theirs;
        version += strcspn(version, ".");
        version += *version == '.';
        than += strcspn(than, ".");
        than += *than == '.';
    }
    return false;
}

/* npm gives every file the same time of change, so that alone would miss an update. */
static const char *stamp_of(struct arena *arena, const char *program)
{
    struct stat info = {0};
    stat(program, &info);
    return arena_printf(arena, "%s %llu %lld %lld %lld", program, (unsigned long long)info.st_ino,
                        (long long)info.st_size, (long long)info.st_mtime,
                        (long long)info.st_ctime);
}

static bool ask(struct seat *seat)
{
    const struct agent *agent = seat->agent;
    const char *program = path_display(seat->arena, seat->advisor.program);
    struct error err;
    const struct process_result *result = seat_try(seat, LIST("--version"), &err);
    if (!result)
        return seat_refuse(seat, "%s To install it again, %s.", err.message, agent->install);
    if (result->end == PROCESS_TIMED_OUT)
        return seat_refuse(
            seat,
            "`%s --version` had not finished after %d s. Try again when the machine is "
            "less busy, or run it by hand to see what it waits for.",
            program, SEAT_PATIENCE_S);
    const char *version = result->code == 0 ? version_in(seat->arena, result->output) : NULL;
    if (!version) {
        const char *said = utf8_repaired(seat->arena, result->errors);
        return seat_refuse(seat, "`%s --version` gives no version (%s). To mend it, %s.", program,
                           str_blank(said) ? "it says nothing"
                                           : str_excerpt(seat->arena, said, COMPLAINT_LIMIT),
                           agent->install);
    }
    seat->advisor.version = version;
    if (is_older(version, agent->oldest))
        return seat_refuse(seat, "%s %s is too old: consult needs %s or later. To update it, %s.",
                           agent->name, version, agent->oldest, agent->install);
    return true;
}

/* One that is too old is asked every time: a version manager's shim is the same after an update. */
bool version_check(struct seat *seat)
{
    struct arena *arena = seat->arena;
    const char *file = arena_printf(arena, "%s-version.json", seat->agent->name);
    const char *stamp = stamp_of(arena, seat->advisor.program);
    const json_t *known = files_json(arena, files_own(seat->catalog, file));
    const char *version = js_str(known, "version");
    if (version && str_eq(js_str(known, "stamp"), stamp) &&
        !is_older(version, seat->agent->oldest)) {
        seat->advisor.version = version;
        return true;
    }
    if (!ask(seat))
        return false;

    json_t *note = js_own(arena, json_object());
    js_set_str(note, "stamp", stamp);
    js_set_str(note, "version", seat->advisor.version);
    struct error ignored; /* it is only asked again */
    files_keep(seat->catalog, file, js_dump(arena, note), &ignored);
    return true;
}
