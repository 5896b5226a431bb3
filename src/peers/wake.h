/* Starting a turn in an idle session that has mail. Grok offers no way to. */
#ifndef PEERS_WAKE_H
#define PEERS_WAKE_H

#include "peers/mailbox.h"
#include "peers/sessions.h"

/*
 * For the hook that Claude Code runs in the background: waits until its session is idle with mail,
 * and takes that. NULL at once if no one is at that Claude Code, which would wait for the hook, and
 * later if the session ends or a newer hook takes over.
 */
const struct delivery *wake_claude_wait(const struct mailbox *mailbox);

/* Whether that hook is waiting for the session. Ask before posting, since mail ends its wait. */
bool wake_claude_is_waiting(const struct catalog *catalog, const struct live_session *session);

/*
 * Hands an idle Codex session its mail with `codex queue`. For mail that is left, it starts
 * `consult hook codex wait`. A failure leaves the mail where it was.
 */
int wake_codex(struct catalog *catalog, const struct live_session *session, struct error *err);

/*
 * What that command does: wakes the session if a turn ends with mail left, as it does when hooks
 * are not trusted or the turn is interrupted. It returns once the mail or the session has gone.
 */
void wake_codex_wait(const struct mailbox *mailbox);

#endif
