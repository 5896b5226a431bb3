#include "store/messages.h"

#include "store/sql.h"

int messages_insert(struct store *store, const struct message_record *message, struct error *err)
{
    return sql_run(
        store,
        "INSERT INTO messages (recipient, route, sender_agent, sender_id, text, sent_ms) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        VALUES(TEXT(message->recipient), TEXT(message->route), TEXT(message->sender_agent),
               TEXT(message->sender_id), TEXT(message->text), INT(message->sent_ms)),
        err);
}

json_t *messages_waiting(struct store *store, struct arena *arena, const char *recipient,
                         struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT id, sender_agent, sender_id, text, sent_ms FROM messages "
                    "WHERE recipient = ? AND text IS NOT NULL ORDER BY id",
                    VALUES(TEXT(recipient)), err);
}

json_t *messages_sent(struct store *store, struct arena *arena,
                      const struct message_record *message, const char *live_ids, int64_t after_ms,
                      struct error *err)
{
    return sql_rows(store, arena,
                    "SELECT sent_ms FROM messages WHERE sent_ms > ?5"
                    " AND (sender_id IS ?1 OR (route = ?3 AND NOT instr(?4, sender_id)))"
                    " AND (recipient = ?2 OR (route = ?3 AND NOT instr(?4, recipient))) "
                    "ORDER BY sent_ms",
                    VALUES(TEXT(message->sender_id), TEXT(message->recipient), TEXT(message->route),
                           TEXT(live_ids), INT(after_ms)),
                    err);
}

int messages_hand_over(struct store *store, int64_t id, int64_t streak, struct error *err)
{
    return sql_run(store, "UPDATE messages SET text = NULL, streak = ? WHERE id = ?",
                   VALUES(INT(streak), INT(id)), err);
}

int messages_put_back(struct store *store, int64_t id, const char *text, struct error *err)
{
    return sql_run(store, "UPDATE messages SET text = ? WHERE id = ?", VALUES(TEXT(text), INT(id)),
                   err);
}

int messages_streak(struct store *store, const char *recipient, int64_t *streak, struct error *err)
{
    return sql_number(store,
                      "SELECT streak FROM messages WHERE recipient = ? AND text IS NULL "
                      "ORDER BY id DESC LIMIT 1",
                      VALUES(TEXT(recipient)), streak, err);
}

int messages_expire(struct store *store, int64_t before_ms, struct error *err)
{
    return sql_run(store, "DELETE FROM messages WHERE sent_ms < ?", VALUES(INT(before_ms)), err);
}
