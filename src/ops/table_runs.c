/* The `runs` group: operations on stored runs. */
#include "ops/archive.h"
#include "ops/detail.h"
#include "ops/history.h"
#include "ops/listing.h"
#include "ops/running.h"
#include "ops/table.h"

static const struct param optional_run_id = {
    .name = "run_id",
    .help = "The run: its id, either end of it, or \"last\"",
};

static const struct param slug = {
    .name = "slug",
    .help = "Give this member's whole answer",
};

static const struct param wait_sec = {
    .name = "wait_sec",
    .type = PARAM_NUMBER,
    .max = 86400,
    .help = "How long to wait for a run that is still going (default: a server's --wait, else 0)",
    .hint = "0 returns at once",
};

static const struct param offset = {
    .name = "offset",
    .type = PARAM_INTEGER,
    .max = 1e9,
    .help = "Start this many bytes into the answer or, with no slug, the result's JSON (default 0)",
    .hint = "0, then each next_offset",
};

const struct op op_get_run = {
    .name = "get_run",
    .group = "runs",
    .summary = "Show a run, or one answer from it",
    .description =
        "Waits for a run and returns its result. Free: use it instead of asking again. With "
        "slug: that whole answer. With no run_id: recent runs.",
    .params = PARAMS(&optional_run_id, &wait_sec, &slug, &offset),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = history_get_run,
};

const struct op op_resume_run = {
    .name = "resume_run",
    .group = "runs",
    .summary = "Finish a run that was stopped, repeating no finished call",
    .description = "Finishes a run that was interrupted, cancelled, failed or stopped by its cap, "
                   "repeating no finished call. For a running one use get_run.",
    .params = PARAMS(&param_run_id, &param_max_run_usd),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .handler = running_resume,
};

const struct op op_cancel_run = {
    .name = "cancel_run",
    .group = "runs",
    .summary = "Stop a run, whichever process has it",
    .description = "Stops a run that is no longer needed. Finished answers are kept.",
    .params = PARAMS(&param_run_id),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = running_cancel,
};

static const struct param limit = {
    .name = "limit",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 100000,
    .help = "How many to list (default 20)",
};

static const struct param search = {
    .name = "search",
    .help = "Only runs whose question, verdict, models or id hold all of these words",
};

static const struct param tool = {
    .name = "tool",
    .help = "Only runs of this tool",
};

static const struct param before = {
    .name = "before",
    .help = "Only runs older than this one",
};

const struct op op_list_runs = {
    .name = "list_runs",
    .group = "runs",
    .summary = "List recent runs",
    .params = PARAMS(&limit, &search, &tool, &before),
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = listing_runs,
};

const struct op op_describe_run = {
    .name = "describe_run",
    .group = "runs",
    .summary = "Gather everything about a run, for its report",
    .params = PARAMS(&param_run_id),
    .flags = OP_READ_ONLY,
    .handler = detail_describe,
};

static const struct param dir = {
    .name = "dir",
    .required = true,
    .help = "The folder to write; no file in it is replaced",
};

const struct op op_export_run = {
    .name = "export_run",
    .group = "runs",
    .summary = "Write a run as plain files",
    .params = PARAMS(&param_run_id, &dir),
    .handler = archive_export,
};

static const struct param date = {
    .name = "date",
    .help = "today (the default), or a local date as YYYY-MM-DD",
};

const struct op op_ledger = {
    .name = "ledger",
    .group = "runs",
    .summary = "Show a day's spending",
    .params = PARAMS(&date),
    .flags = OP_READ_ONLY,
    .handler = history_ledger,
};

static const struct param older_than_days = {
    .name = "older_than_days",
    .type = PARAM_NUMBER,
    .max = 36500,
    .help = "Keep runs younger than this (default 30)",
};

static const struct param only_count = {
    .name = "dry_run",
    .type = PARAM_BOOLEAN,
    .help = "Say what would be removed, and remove nothing",
};

const struct op op_gc = {
    .name = "gc",
    .group = "runs",
    .summary = "Remove old runs' text, and keep the ledger",
    .params = PARAMS(&older_than_days, &only_count),
    .handler = archive_gc,
};
