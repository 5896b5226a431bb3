/* The one text that an agent CLI reads from its standard input. */
#ifndef BACKENDS_AGENTS_PROMPT_H
#define BACKENDS_AGENTS_PROMPT_H

#include "backends/agents/turn.h"

/*
 * Sets the turn's prompt. It opens with words of consult's, so it is never a slash command. Where
 * the CLI would attach a file for an at sign, the sign's full-width form stands in: a backslash or
 * an invisible character does not stop every CLI.
 */
void prompt_compose(struct turn *turn);

/* The answer with ordinary at signs again, so that the code that it quotes is the user's. */
const char *prompt_unmask(const struct turn *turn, const char *answer);

#endif
