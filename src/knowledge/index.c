#include "knowledge/index.h"

#include "base/buf.h"
#include "base/str.h"
#include "knowledge/terms.h"
#include "store/keywords.h"

static void append(void *out, const char *term, enum term_role role)
{
    (void)role;
    buf_separate(out, " ");
    buf_puts(out, term);
}

int index_add(struct store *store, int64_t chunk_id, const char *title, const char *heading,
              const char *text, struct error *err)
{
    struct buf label = {0};
    struct buf body = {0};
    terms_each(title, append, &label);
    if (!str_eq(title, heading))
        terms_each(heading, append, &label);
    terms_each(text, append, &body);
    int status = keywords_add(store, chunk_id, buf_text(&label), buf_text(&body), err);
    buf_release(&label);
    buf_release(&body);
    return status;
}
