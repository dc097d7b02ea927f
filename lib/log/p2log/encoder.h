/* Turns a draft into the contents of a chunk: planes of residuals, which go to a deflater. */
#ifndef P2_LOG_P2LOG_ENCODER_H
#define P2_LOG_P2LOG_ENCODER_H

#include "log/compression/deflater.h"
#include "log/p2log/draft.h"
#include "log/p2log/predictor.h"

/* Zeroed but for its coding, it is ready. */
typedef struct p2_encoder {
    p2_coding coding;
    p2_row_array last_batches[P2_STORED_TABLE_COUNT];
    p2_neighbour_array neighbours;
    p2_byte_array planes, blob;
} p2_encoder;

void p2_encoder_free(p2_encoder *encoder);
/* The draft's values are spoilt, so it may then only be cleared. False without memory. */
bool p2_encode_draft(p2_encoder *encoder, p2_draft *draft, bool key_chunk, p2_deflater *deflater);

#endif
