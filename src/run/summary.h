/* What phys2d-run says about a run that has ended. Each function appends whole lines. */
#ifndef P2_RUN_SUMMARY_H
#define P2_RUN_SUMMARY_H

#include "log/compare.h"
#include "sim/run.h"

typedef struct p2_run_account {
    const char *scene_name;
    const char *log_path; /* NULL unless a whole log file was written */
    const p2_run_summary *summary;
    const p2_instance *instance;
    double load_seconds;
    const p2_profile *profile;       /* or NULL */
    const p2_comparison *comparison; /* a finished one, or NULL */
} p2_run_account;

void p2_add_summary_line(p2_text *text, const p2_run_account *account);
void p2_add_summary_json(p2_text *text, const p2_run_account *account);

#endif
