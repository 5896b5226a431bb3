/* The parts of a run's page. Each draws one field of describe_run's result as one element. */
#ifndef WEB_REPORT_PARTS_H
#define WEB_REPORT_PARTS_H

#include "web/report/html.h"

typedef void report_part(struct html *html, const json_t *data);

/* overview.c */
report_part part_header, part_alerts, part_question, part_verdict, part_steps, part_turns;

/* cards.c */
report_part part_round_title, part_card, part_positions, part_seating, part_replies;

/* delphi.c */
report_part part_claims, part_agreement, part_sources;

/* scores.c */
report_part part_scores, part_ranking, part_votes, part_evaluation;

/* review.c */
report_part part_review;

/* accounts.c */
report_part part_plan, part_timeline, part_costs;

#endif
