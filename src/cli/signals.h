/* Signals, turned into something that the loop which watches a job can look at. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

/*
 * Makes a closed pipe or a file size limit a failed write, so that it cannot end a run that is
 * being paid for, and keeps children's exit codes even if our parent had them thrown away.
 */
void signals_set_up(void);

/* Until signals_release(), SIGINT, SIGTERM and SIGHUP are only noted. A later SIGINT is fatal. */
void signals_catch(void);
void signals_release(void);

/* The first signal that was noted, or 0. */
int signals_caught(void);

/* Ends the process as that signal would have, which is how a shell knows to stop its script. */
_Noreturn void signals_die(int number);

#endif
