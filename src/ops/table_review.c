/* review_changes, of the `agents` group. */
#include "ops/table_review.h"

#include "catalog/panel.h"
#include "methods/method.h"

const struct param review_agents = {
    .name = "agents",
    .type = PARAM_STRINGS,
    .min = 1,
    .max = PANEL_LIMIT,
    .help = "The reviewers: agent CLIs or models (default: every CLI that is signed in or set up, "
            "else auto)",
    .hint = "CLIs or models; default all signed in",
};

const struct param review_base = {
    .name = "base",
    .help = "Review the branch since it left this one, with the uncommitted work",
};

const struct param review_staged = {
    .name = "staged",
    .type = PARAM_BOOLEAN,
    .help = "Review what is in git's index, whatever the working tree holds",
};

const struct param review_focus = {
    .name = "focus",
    .help = "What the reviewers should look hardest at",
};

const struct param review_exclude = {
    .name = "exclude",
    .type = PARAM_STRINGS,
    .max = 256,
    .help = "Paths to leave out, as in .gitignore, beside those in the setting review_exclude",
    .hint = "gitignore patterns",
};

const struct op op_review_changes = {
    .name = "review_changes",
    .title = "Review",
    .group = "agents",
    .summary =
        "Have several reviewers check uncommitted work or a branch, and merge their findings",
    .description = "Independent review of uncommitted git changes, or of the branch since base. "
                   "Returns merged, ranked findings. grounded means the cited code exists: verify "
                   "before fixing. complete=false is not a clean review.",
    .params = PARAMS(REVIEW_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_review,
};
