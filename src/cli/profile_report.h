/* What --profile prints. */
#ifndef P2_CLI_PROFILE_REPORT_H
#define P2_CLI_PROFILE_REPORT_H

#include "base/profile.h"
#include "base/text.h"

/* Whole lines, the longest phase first. */
void p2_add_profile_table(p2_text *text, const p2_profile *profile);
/* Further members of a JSON object, each after a comma. */
void p2_add_profile_json(p2_text *text, const p2_profile *profile);

#endif
