/* Reduces a producer's frames to the changes that the `log` settings keep, as states. A frame is
 * taken first, and its samples are settled once it is known whether they are wanted. Zeroed but for
 * its header and precision, a sieve is ready. False means no memory. */
#ifndef P2_LOG_SIEVE_H
#define P2_LOG_SIEVE_H

#include "log/precision.h"
#include "log/store.h"

typedef struct p2_sieve {
    const p2_log_header *header;
    p2_precision precision;
    p2_store store;
    p2_row_array changes[P2_TABLE_COUNT];
    p2_row_array motions; /* as given since the last sample */
    p2_row_order scratch;
    bool motions_are_sorted, has_samples;
} p2_sieve;

void p2_sieve_free(p2_sieve *sieve);

/* A `whole` frame holds all that exists, so whatever it lacks has been removed. */
bool p2_sieve_take(p2_sieve *sieve, const p2_frame *frame, bool whole);
/* Replaces the hash and the samples of the frame that was taken last. */
bool p2_sieve_take_samples(p2_sieve *sieve, const p2_frame *frame);
/* Completes `store.state`. */
bool p2_sieve_settle(p2_sieve *sieve, bool wants_samples);

#endif
