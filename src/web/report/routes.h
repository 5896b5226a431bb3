/*
 * A run's page in the web app.
 *
 *   POST /report/pieces         {run_id, known} gives {run, pieces}: see report_pieces()
 *   GET /report/file?run_id=ID  the report, to be saved
 */
#ifndef WEB_REPORT_ROUTES_H
#define WEB_REPORT_ROUTES_H

#include "engine/engine.h"
#include "web/http.h"

struct web_mount report_mount(struct engine *engine);

#endif
