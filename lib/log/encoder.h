/* Encodes frames into the byte planes of a draft chunk, and compresses a draft. The two steps share
 * nothing but the draft, so they can run on different threads. False means no memory. */
#ifndef P2_LOG_ENCODER_H
#define P2_LOG_ENCODER_H

#include "log/deflater.h"
#include "log/predictor.h"
#include "log/record.h"

typedef struct p2_column_draft {
    p2_byte_array planes[sizeof(uint64_t)]; /* plane k has byte k of every residual */
    size_t plane_count;                     /* the rest would be all zeros */
    p2_byte_array blob;                     /* text or vertices */
} p2_column_draft;

/* Zeroed, it is empty and valid. */
typedef struct p2_draft {
    struct {
        size_t row_count;
        p2_column_draft *columns; /* from its first row on */
    } tables[P2_STORED_TABLE_COUNT];
    size_t size; /* roughly, in bytes */
} p2_draft;

void p2_draft_clear(p2_draft *draft);
void p2_draft_free(p2_draft *draft);
bool p2_draft_compress(const p2_draft *draft, p2_deflater *deflater);

/* Zeroed but for its coding, it is ready. */
typedef struct p2_encoder {
    p2_coding coding;
    p2_history histories[P2_STORED_TABLE_COUNT];
    p2_code_array values;
} p2_encoder;

void p2_encoder_free(p2_encoder *encoder);
/* Starts a key chunk: forgets the past, and encodes all that persists in the state. */
bool p2_encode_snapshot(p2_encoder *encoder, const p2_log_state *state, p2_draft *draft);
bool p2_encode_frame(p2_encoder *encoder, const p2_log_state *state, p2_draft *draft);

#endif
