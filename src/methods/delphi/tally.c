#include "methods/delphi/tally.h"

const char *const stance_names[STANCE_KINDS] = {"none", "agree", "disagree", "partly", "unsure"};

static bool takes(const struct view *view, enum stance stance)
{
    return view->counts && view->held == stance;
}

size_t tally_count(const struct tally *tally, size_t claim, enum stance stance)
{
    size_t count = 0;
    for (size_t i = 0; i < tally->answers->count; i++)
        count += takes(&tally->ballots[i].views[claim], stance);
    return count;
}

size_t tally_voters(const struct tally *tally)
{
    size_t voters = 0;
    for (size_t i = 0; i < tally->answers->count; i++)
        voters += tally->ballots[i].is_read;
    return voters;
}

size_t tally_models(const struct tally *tally)
{
    struct answers voters = {0};
    for (size_t i = 0; i < tally->answers->count; i++)
        if (tally->ballots[i].is_read)
            voters.seats[voters.count++] = tally->answers->seats[i];
    return answers_models(&voters);
}

/* To reject a claim together is to agree as well. */
static size_t larger_side(const struct tally *tally, size_t claim)
{
    size_t pro = tally_count(tally, claim, STANCE_AGREE);
    size_t contra = tally_count(tally, claim, STANCE_DISAGREE);
    return MAX(pro, contra);
}

double tally_agreement(const struct tally *tally, size_t of)
{
    if (!tally->claim_count || !of)
        return 0;
    size_t sum = 0;
    for (size_t claim = 0; claim < tally->claim_count; claim++)
        sum += larger_side(tally, claim);
    /* Easy side points must not hide a split on the answer itself. */
    double mean = (double)sum / (double)(of * tally->claim_count);
    double on_answer = (double)larger_side(tally, 0) / (double)of;
    return MIN(mean, on_answer);
}

bool tally_reaches(const struct tally *tally, size_t of, double threshold)
{
    return tally_agreement(tally, of) >= threshold && larger_side(tally, 0) * 2 > of;
}

/* Three quarters of the panel, or more than half with no objection on the record. */
static bool carries(const struct tally *tally, size_t claim, enum stance side)
{
    size_t count = tally_count(tally, claim, side), of = tally->answers->count;
    bool opposed = false;
    for (size_t i = 0; i < of; i++) {
        enum stance held = tally->ballots[i].views[claim].held;
        opposed = opposed || (held != side && held != STANCE_NONE && held != STANCE_UNSURE);
    }
    return count > 1 && (count * 4 >= of * 3 || (count * 2 > of && !opposed));
}

const char *tally_strength(const struct tally *tally, size_t claim)
{
    size_t support = tally_count(tally, claim, STANCE_AGREE);
    if (support == tally->answers->count && tally_models(tally) > 1)
        return "unanimous";
    if (carries(tally, claim, STANCE_AGREE))
        return "strong";
    return support == 1 ? "single" : "disputed";
}

bool tally_is_flagged(const struct tally *tally, size_t claim)
{
    return tally_count(tally, claim, STANCE_AGREE) < 2;
}

const char *tally_verdict(const struct tally *tally)
{
    if (carries(tally, 0, STANCE_AGREE))
        return "supported";
    if (carries(tally, 0, STANCE_DISAGREE))
        return "refuted";
    size_t decided = tally_count(tally, 0, STANCE_AGREE) + tally_count(tally, 0, STANCE_DISAGREE) +
                     tally_count(tally, 0, STANCE_PARTLY);
    return decided * 2 > tally->answers->count ? "mixed" : "unverifiable";
}

/* Negative if no claim has a majority, or the member did not say of each whether it had made it. */
static double drift_from(const struct tally *tally, const struct ballot *ballot)
{
    size_t carried = 0, missed = 0;
    for (size_t claim = 0; claim < tally->claim_count; claim++) {
        if (tally_count(tally, claim, STANCE_AGREE) * 2 <= tally->answers->count)
            continue;
        if (ballot->views[claim].recall == RECALL_UNKNOWN)
            return -1;
        carried++;
        missed += ballot->views[claim].recall == RECALL_MISSED;
    }
    return carried ? (double)missed / (double)carried : -1;
}

const struct panellist *tally_drift(const struct tally *tally, double *drift)
{
    const struct panellist *control = NULL;
    for (size_t i = 0; i < tally->answers->count; i++) {
        const struct panellist *who = tally->answers->seats[i].who;
        double share = drift_from(tally, &tally->ballots[i]);
        if (share >= 0 && (!control || who->strength > control->strength)) {
            control = who;
            *drift = share;
        }
    }
    return control;
}
