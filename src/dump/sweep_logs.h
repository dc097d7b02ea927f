/* Walks over the logs of a sweep's folder, in the order of its manifest. */
#ifndef P2_DUMP_SWEEP_LOGS_H
#define P2_DUMP_SWEEP_LOGS_H

#include "base/error.h"

#include <stdint.h>

#define P2_MANIFEST_NAME "manifest.csv"

typedef struct p2_sweep_entry {
    int64_t run;
    const char *path; /* NULL if the run left no file */
    bool ok;          /* by its status */
} p2_sweep_entry;

typedef bool p2_entry_visitor(void *context, const p2_sweep_entry *entry, p2_error *error);

/* It stops at the first visit that fails. */
bool p2_visit_sweep_logs(const char *folder, p2_entry_visitor *visit, void *context,
                         p2_error *error);

#endif
