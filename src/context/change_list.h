/* For change.c: which files differ, before any of their text is read. */
#ifndef CONTEXT_CHANGE_LIST_H
#define CONTEXT_CHANGE_LIST_H

#include "context/change.h"

struct changed {
    const char *path;     /* as git gives it, which need not be UTF-8 */
    const char *old_path; /* if it was renamed */
    bool is_untracked, is_excluded;
    bool is_staged;    /* the index differs from `from`, whether or not the working tree does */
    bool seems_binary; /* to git, which says so of UTF-16 and of whatever .gitattributes marks */
    struct changed *next;
};

struct change_list {
    const char *from; /* the commit or tree that the work is compared with */
    bool is_staged;   /* that work is the index */
    struct changed *first, *last;
};

/* The arguments are those of change_load(). */
const struct change_list *change_list_load(const struct git *git, const struct change_scope *scope,
                                           struct error *err);

#endif
