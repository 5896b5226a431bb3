#include "cli/result.h"

#include "base/str.h"

bool result_is_failure(const json_t *result)
{
    return json_is_false(js_at(result, "ok"));
}

bool result_is_dry_run(const json_t *run)
{
    return str_starts(js_str(run, "partial_reason"), "dry_run:");
}

bool result_is_finished(const json_t *run)
{
    return !js_at(run, "plan") && str_eq(js_str(run, "state"), "done");
}

bool result_is_over_cap(const json_t *run)
{
    return js_at(run, "plan") && !result_is_dry_run(run);
}

bool result_has_answer(const json_t *entry)
{
    const char *status = js_str(entry, "status");
    return str_eq(status, "OK") || str_eq(status, "TRUNCATED");
}
