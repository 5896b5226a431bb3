#include "peers/send.h"

#include "base/format.h"
#include "base/str.h"
#include "base/utf8.h"
#include "context/screen.h"
#include "os/clock.h"
#include "peers/frame.h"
#include "peers/wake.h"

static int check_length(struct arena *arena, const char *text, struct error *err)
{
    size_t length = utf8_count(text);
    if (length <= MESSAGE_MOST_CHARS)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "The message has %s characters, and the limit is %s. Shorten it, or write it "
                     "to a file and send the path.",
                     format_number(arena, (int64_t)length),
                     format_number(arena, MESSAGE_MOST_CHARS));
}

/* Invisible characters go first, or one could hide a key from the screen and then vanish. */
static const char *clean_text(struct catalog *catalog, const char *text, json_t *found,
                              struct error *err)
{
    struct arena *arena = catalog->arena;
    if (check_length(arena, text, err) < 0)
        return NULL;
    text = frame_visible(arena, text);
    if (str_blank(text))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The message is empty. Say what it should know.");
    return screen_outbound(catalog, arena, text, found);
}

static const char *route_name(struct arena *arena, const struct live_session *from,
                              const struct live_session *to)
{
    return arena_printf(arena, "%s %s > %s %s", from ? from->agent : "", from ? from->cwd : "",
                        to->agent, to->cwd);
}

static const char *live_ids(const struct viewpoint *viewpoint)
{
    struct buf ids = {0};
    buf_puts(&ids, viewpoint->self ? viewpoint->self->id : "");
    for (const struct live_session **each = sessions_list(viewpoint); *each; each++)
        buf_printf(&ids, " %s", (*each)->id);
    return buf_finish(&ids, viewpoint->catalog->arena);
}

static const char *wake_up(struct catalog *catalog, const struct live_session *to, bool can_wake)
{
    struct error err;
    if (!can_wake)
        return "If it is idle, it gets it during its next turn.";
    if (str_eq(to->agent, "codex") && wake_codex(catalog, to, &err) < 0)
        return arena_printf(catalog->arena, "It could not be woken, so that may take a while. %s",
                            screen_outbound(catalog, catalog->arena, err.message,
                                            js_own(catalog->arena, json_array())));
    return "If it is idle, it is woken.";
}

int send_to_session(const struct viewpoint *viewpoint, struct store *store, const char *id,
                    const char *text, json_t *result, struct error *err)
{
    struct catalog *catalog = viewpoint->catalog;
    struct arena *arena = catalog->arena;
    json_t *redacted = js_own(arena, json_array());
    text = clean_text(catalog, text, redacted, err);
    const struct live_session *to = text ? sessions_find(viewpoint, id, err) : NULL;
    if (!to)
        return -1;

    const struct live_session *from = viewpoint->self;
    struct message_record message = {
        .recipient = to->id,
        .route = route_name(arena, from, to),
        .sender_agent = from ? from->agent : NULL,
        .sender_id = from ? from->id : NULL,
        .text = text,
        .sent_ms = clock_wall_ms(),
    };
    bool can_wake = str_eq(to->agent, "codex") ||
                    (str_eq(to->agent, "claude") && wake_claude_is_waiting(catalog, to));
    struct mailbox mailbox = {arena, catalog->home, to->id};
    int waiting = mailbox_post(&mailbox, store, &message, live_ids(viewpoint), err);
    if (waiting < 0)
        return -1;

    js_set_str(result, "status", "queued");
    js_set_str(result, "session_id", to->id);
    js_set_str(result, "agent", to->agent);
    js_set_int(result, "ahead", waiting - 1);
    js_set_str(result, "message",
               arena_printf(arena,
                            "Queued for %s, to be handed over after its next tool call or at the "
                            "end of its turn. %s No receipt is given.",
                            to->agent, wake_up(catalog, to, can_wake)));
    if (json_array_size(redacted))
        js_set(result, "redacted", json_incref(redacted));
    return 0;
}
