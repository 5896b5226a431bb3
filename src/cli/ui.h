/* `consult ui`: the web app. */
#ifndef CLI_UI_H
#define CLI_UI_H

#include "cli/cli.h"

/*
 * Opens the browser at a page, such as "providers", and gives the exit code. Unless the app is
 * being served already, this serves it until a signal comes.
 */
int command_ui_open(struct cli *cli, const char *page);

#endif
