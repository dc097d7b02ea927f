/* The record of finished runs: a file that only grows, with a checksum on each entry, so that a
 * sweep may be killed at any moment. Entries come in any order, and a run's latest one counts. They
 * are found through an index in a temporary file, so that memory does not grow with their number.
 *
 * An entry is the run's number, the size of its row and a checksum, each 8 bytes with the lowest
 * first, and then the row. A journal is for one thread at a time. */
#ifndef P2_SWEEP_JOURNAL_H
#define P2_SWEEP_JOURNAL_H

#include <stdio.h>

#include "base/text.h"
#include "sweep/shard.h"

typedef struct p2_journal {
    const char *path;
    p2_shard shard;
    int64_t run_count; /* of the whole sweep */
    FILE *entries, *index;
    int64_t size;
    p2_text scratch;
} p2_journal;

/* Takes up the file where its last whole entry ends, and refuses one that another process holds
 * for five seconds more. The path must outlive the journal. Close the journal whether or not this
 * succeeds. */
bool p2_journal_open(p2_journal *journal, const char *path, p2_shard shard, int64_t run_count,
                     p2_error *error);
/* Deletes the file unless it is still `needed`. */
void p2_journal_close(p2_journal *journal, bool needed);

/* Whether the run is one of this journal's shard. */
bool p2_journal_covers(const p2_journal *journal, int64_t run);
bool p2_journal_add(p2_journal *journal, int64_t run, const p2_text *row, p2_error *error);
/* Drops the run from the index. Its entry stays in the file, and is found again at the next open.
 */
bool p2_journal_forget(p2_journal *journal, int64_t run, p2_error *error);
/* Replaces the text with the run's row, which is empty if there is none. */
bool p2_journal_find(p2_journal *journal, int64_t run, p2_text *row, p2_error *error);

#endif
