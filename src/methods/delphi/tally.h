/* Where each member stands on each claim, and all that is counted from it. See docs/delphi.md. */
#ifndef METHODS_DELPHI_TALLY_H
#define METHODS_DELPHI_TALLY_H

#include "methods/answers.h"

enum {
    MOST_CLAIMS = 8
};

enum stance {
    STANCE_NONE,
    STANCE_AGREE,
    STANCE_DISAGREE,
    STANCE_PARTLY,
    STANCE_UNSURE,
    STANCE_KINDS
};
extern const char *const stance_names[STANCE_KINDS];

/* Whether a member's blind answer made a claim, by its own account. */
enum recall {
    RECALL_UNKNOWN,
    RECALL_MADE,
    RECALL_MISSED
};

struct view {
    enum stance held;   /* the last that was accepted, which keeps a dissent on the record */
    bool counts;        /* it was given in the latest round: silence is never support */
    const char *reason; /* or NULL */
    enum recall recall;
};

struct ballot {
    bool is_read; /* in the latest round */
    const char *position;
    struct view views[MOST_CLAIMS];
};

struct tally {
    const struct answers *answers; /* the blind round: a ballot for each seat, failed or not */
    struct ballot ballots[PANEL_LIMIT];
    const char *claims[MOST_CLAIMS]; /* the first answers the question */
    size_t claim_count;
};

size_t tally_count(const struct tally *tally, size_t claim, enum stance stance);

/* How many members, and how many different models, were read in the latest round. */
size_t tally_voters(const struct tally *tally);
size_t tally_models(const struct tally *tally);

/* From 0 to 1, as a share of `of` members. */
double tally_agreement(const struct tally *tally, size_t of);

/* Whether that reaches the threshold, with more than half of them on one side of the first claim.
 */
bool tally_reaches(const struct tally *tally, size_t of, double threshold);

/* "unanimous", "strong", "disputed" or "single". */
const char *tally_strength(const struct tally *tally, size_t claim);

/* No second member stands behind it, so it may be a hallucination. */
bool tally_is_flagged(const struct tally *tally, size_t claim);

/* On the first claim: "supported", "refuted", "mixed" or "unverifiable". */
const char *tally_verdict(const struct tally *tally);

/* Sets `*drift` and gives the member that was the control, or NULL if it cannot be measured. */
const struct panellist *tally_drift(const struct tally *tally, double *drift);

#endif
