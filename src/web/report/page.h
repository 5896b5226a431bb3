/* A run's page, drawn from the result of describe_run: whole as a file, or in pieces for the app.
 */
#ifndef WEB_REPORT_PAGE_H
#define WEB_REPORT_PAGE_H

#include "base/json.h"

/* A document that needs nothing else, and runs no script. */
const char *report_document(struct arena *arena, const json_t *detail);

/* Writes that in the run's folder, and gives its path. */
const char *report_save(struct arena *arena, const char *home, const json_t *detail,
                        struct error *err);

/*
 * A new array of every piece in order, [{name, hash, grid, html}]. Neighbours with the same `grid`
 * stand side by side. A piece whose hash `known` has under its name is not drawn, and has no
 * `html`.
 */
json_t *report_pieces(struct arena *arena, const json_t *detail, const json_t *known);

#endif
