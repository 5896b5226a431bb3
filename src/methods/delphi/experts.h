/* Giving members expertise: from data/delphi-fields.json, or as the administrator designs it. */
#ifndef METHODS_DELPHI_EXPERTS_H
#define METHODS_DELPHI_EXPERTS_H

#include "catalog/panel.h"

/* NULL-ended. */
extern const char *const experts_fields[];

/*
 * Briefs each member as an expert in `field`, or if `diverse` in one of its roles. With no field
 * the roles are general ones. Here and below, a member that has a stance already keeps it.
 */
void experts_assign(struct arena *arena, struct panel *panel, const char *field, bool diverse);

/* Whether an object lists at least one expert with a focus and a perspective. */
bool experts_fit(const json_t *design);

/* Briefs the members from such an object. A new array of {member, focus, perspective, reason}. */
json_t *experts_apply(struct arena *arena, struct panel *panel, const json_t *design);

#endif
