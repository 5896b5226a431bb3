#include "peers/mailbox.h"

#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/toml.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/path.h"
#include "peers/features.h"
#include "peers/frame.h"

#define FLAGS_FOLDER "mail"
#define LONGEST_ID 100
#define MINUTE_MS INT64_C(60000)
#define HOUR_MS (60 * MINUTE_MS)

/* Claude Code and Grok let hooks put off a stop 8 times running, and then drop what they say. */
#define LONGEST_STREAK 7

static const char *flag_path(const struct mailbox *mailbox)
{
    return arena_printf(mailbox->arena, "%s/" FLAGS_FOLDER "/%s", mailbox->home, mailbox->session);
}

bool mailbox_can_name(const char *session)
{
    size_t length = session ? strspn(session, TOML_BARE_KEY) : 0;
    return length && length <= LONGEST_ID && !session[length] && *session != '-';
}

const char **mailbox_flagged(struct arena *arena, const char *home)
{
    return file_list(arena, path_join(arena, home, FLAGS_FOLDER));
}

bool mailbox_has_flag(const struct mailbox *mailbox)
{
    return file_exists(flag_path(mailbox));
}

/* Flags go up and down only under the store's write lock, so that no sender's is taken down. */
static int raise_flag(const struct mailbox *mailbox, struct error *err)
{
    const char *path = flag_path(mailbox);
    if (file_make_folder(path_parent(mailbox->arena, path), err) < 0)
        return -1;
    return file_exists(path) ? 0 : file_write(path, "", 0, err);
}

static int expire(struct store *store, struct error *err)
{
    return messages_expire(store, clock_wall_ms() - MESSAGE_KEPT_HOURS * HOUR_MS, err);
}

static int sweep(struct arena *arena, const char *home, struct store *store, struct error *err)
{
    if (expire(store, err) < 0)
        return -1;
    for (const char **session = mailbox_flagged(arena, home); *session; session++) {
        const json_t *waiting = messages_waiting(store, arena, *session, err);
        if (!waiting)
            return -1;
        if (!json_array_size(waiting))
            unlink(flag_path(&(struct mailbox){arena, home, *session}));
    }
    return 0;
}

int mailbox_sweep(struct arena *arena, const char *home, struct store *store, struct error *err)
{
    if (store_begin(store, err) < 0)
        return -1;
    return store_end(store, sweep(arena, home, store, err), err);
}

static int check_rate(struct arena *arena, struct store *store,
                      const struct message_record *message, const char *live_ids, struct error *err)
{
    int64_t hour_ago = message->sent_ms - HOUR_MS;
    const json_t *sent = messages_sent(store, arena, message, live_ids, hour_ago, err);
    if (!sent || json_array_size(sent) < MESSAGE_MOST_AN_HOUR)
        return sent ? 0 : -1;
    int64_t minutes = (js_int(sent, "0.sent_ms", 0) - hour_ago + MINUTE_MS - 1) / MINUTE_MS;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "Not sent: the limit is %d messages an hour to one session. The next can go "
                     "in %s. If it cannot wait, tell the user.",
                     MESSAGE_MOST_AN_HOUR, format_count(arena, minutes, "minute"));
}

static int post(const struct mailbox *mailbox, struct store *store,
                const struct message_record *message, const char *live_ids, struct error *err)
{
    const json_t *waiting = messages_waiting(store, mailbox->arena, mailbox->session, err);
    if (!waiting || check_rate(mailbox->arena, store, message, live_ids, err) < 0)
        return -1;
    if (json_array_size(waiting) >= MESSAGE_MOST_WAITING)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Not sent: %d messages are already waiting for that session, which is the "
                         "limit. Send it once the session has had a turn.",
                         MESSAGE_MOST_WAITING);
    if (messages_insert(store, message, err) < 0 || raise_flag(mailbox, err) < 0)
        return -1;
    return (int)json_array_size(waiting) + 1;
}

int mailbox_post(const struct mailbox *mailbox, struct store *store,
                 const struct message_record *message, const char *live_ids, struct error *err)
{
    if (mailbox_sweep(mailbox->arena, mailbox->home, store, err) < 0 || store_begin(store, err) < 0)
        return -1;
    int waiting = post(mailbox, store, message, live_ids, err);
    return store_end(store, MIN(waiting, 0), err) < 0 ? -1 : waiting;
}

bool mailbox_is_open(const struct mailbox *mailbox)
{
    struct error ignored;
    const struct catalog *catalog = catalog_load(mailbox->arena, mailbox->home, &ignored);
    return catalog && peer_features(catalog).messages;
}

static int take(const struct mailbox *mailbox, struct store *store, enum occasion occasion,
                struct delivery *delivery, struct error *err)
{
    int64_t streak = 0;
    if (occasion == OCCASION_STOP_AGAIN &&
        messages_streak(store, mailbox->session, &streak, err) < 0)
        return -1;
    streak += occasion == OCCASION_STOP || occasion == OCCASION_STOP_AGAIN;
    if (streak > LONGEST_STREAK)
        return 0;

    json_t *waiting = expire(store, err) == 0
                          ? messages_waiting(store, mailbox->arena, mailbox->session, err)
                          : NULL;
    if (!waiting)
        return -1;
    size_t count;
    delivery->text = frame_messages(mailbox->arena, waiting, occasion == OCCASION_PROMPT, &count);
    for (size_t i = 0; i < count; i++) {
        json_t *message = js_push(delivery->messages, json_incref(json_array_get(waiting, i)));
        if (messages_hand_over(store, js_int(message, "id", 0), streak, err) < 0)
            return -1;
    }
    if (count == json_array_size(waiting))
        unlink(flag_path(mailbox));
    return 0;
}

const struct delivery *mailbox_take(const struct mailbox *mailbox, enum occasion occasion)
{
    if (!mailbox_has_flag(mailbox) || !mailbox_is_open(mailbox))
        return NULL;
    struct error ignored;
    struct delivery *delivery = arena_alloc(mailbox->arena, sizeof *delivery);
    delivery->messages = js_own(mailbox->arena, json_array());
    struct store *store = store_open_briefly(mailbox->home, &ignored);
    bool began = store && store_begin(store, &ignored) == 0;
    bool taken = began && store_end(store, take(mailbox, store, occasion, delivery, &ignored),
                                    &ignored) == 0;
    if (began && !taken)
        raise_flag(mailbox, &ignored);
    store_close(store);
    return taken && json_array_size(delivery->messages) ? delivery : NULL;
}

static int put_back(const struct mailbox *mailbox, struct store *store, const json_t *messages,
                    struct error *err)
{
    js_each (message, messages)
        if (messages_put_back(store, js_int(message, "id", 0), js_str(message, "text"), err) < 0)
            return -1;
    return raise_flag(mailbox, err);
}

void mailbox_put_back(const struct mailbox *mailbox, const struct delivery *delivery)
{
    struct error ignored;
    struct store *store = store_open(mailbox->home, &ignored);
    if (store && store_begin(store, &ignored) == 0)
        store_end(store, put_back(mailbox, store, delivery->messages, &ignored), &ignored);
    store_close(store);
}
