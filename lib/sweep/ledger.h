/* What a sweep, or one shard of it, has done: its journal, filled from the folder's manifests. */
#ifndef P2_SWEEP_LEDGER_H
#define P2_SWEEP_LEDGER_H

#include "sweep/folder.h"
#include "sweep/manifest.h"
#include "sweep/run_files.h"

typedef struct p2_ledger {
    p2_run_files files;
    p2_journal journal;
    p2_shard_list finished_shards;
    p2_text journal_path, manifest_path, row, scratch;
    bool has_unsaved_rows; /* in the journal, and in no manifest */
    int64_t done_count;    /* when it was opened */
} p2_ledger;

/* Forgets each run whose file is lost or cut short, and writes any pack that a kill prevented.
 * Close the ledger whether or not this succeeds. */
bool p2_ledger_open(p2_ledger *ledger, const p2_run_files *files, p2_shard shard, p2_error *error);
void p2_ledger_close(p2_ledger *ledger);

bool p2_ledger_is_done(p2_ledger *ledger, int64_t run, bool *done, p2_error *error);
bool p2_ledger_add(p2_ledger *ledger, int64_t run, const p2_text *row, p2_error *error);

/* What the rows say of a pack's runs. Zeroed, it may be filled any number of times. */
typedef struct p2_run_pack_state {
    int64_t missing_count;
    P2_ARRAY(bool) has_file;
} p2_run_pack_state;

bool p2_ledger_survey_pack(p2_ledger *ledger, int64_t pack, p2_run_pack_state *state,
                           p2_error *error);
bool p2_ledger_write_manifest(p2_ledger *ledger, bool complete, p2_tally *tally, p2_error *error);

#endif
