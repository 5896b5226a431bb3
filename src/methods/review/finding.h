/* What one reviewer says is wrong, and reading that from its reply. */
#ifndef METHODS_REVIEW_FINDING_H
#define METHODS_REVIEW_FINDING_H

#include "base/json.h"

/* "critical", "high", "medium" and "low", NULL-ended. */
extern const char *const severity_names[];

enum {
    FINDINGS_PER_REPLY = 100,
    FINDING_LAST_LINE = 100000000
};

struct finding {
    const char *reviewer;
    int severity;            /* an index into severity_names */
    const char *file;        /* these four are "" when not given */
    const char *kind, *code; /* the class of fault, and the code that it quotes */
    const char *fix;
    const char *problem;
    int64_t line; /* or 0 */

    const char *doubt; /* set by ground_finding(): why it is not grounded, or NULL */
};

struct findings {
    struct finding *list;
    size_t count;
    bool is_whole;  /* the reply was a list of findings, and each one was understood */
    bool has_prose; /* there are words round the list */
};

/* From a reply that is cut off or damaged, this still takes the findings that are whole. */
struct findings findings_read(struct arena *arena, const char *reply);

#endif
