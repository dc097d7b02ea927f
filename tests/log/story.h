/* A made-up run that fills every table, with no engine behind it. Things appear, change, rest and
 * go. Any frame can be told on its own, so it is also the truth to check a log against. */
#ifndef P2_TESTS_LOG_STORY_H
#define P2_TESTS_LOG_STORY_H

#include "base/text.h"
#include "log/columns.h"
#include "log/compare.h"
#include "log/recorder.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/testing.h"

enum {
    P2_STORY_MOST_THINGS = 256
};

/* Flips the lowest bit of one cell in one frame, in the row of the thing that always exists. */
typedef struct p2_story_flaw {
    const p2_column *column; /* NULL: none */
    p2_table table;
    int64_t frame;
} p2_story_flaw;

typedef struct p2_story {
    p2_log_header header;
    uint64_t seed;
    int thing_count;
    int64_t last_frame;
    p2_story_flaw flaw;
} p2_story;

p2_story p2_story_of(int thing_count, int64_t last_frame);

/* All that exists, in order. Valid until the next call. */
p2_log_tables p2_story_tables(const p2_story *story, int64_t frame);
uint64_t p2_story_hash(const p2_story *story, int64_t frame);

/* Writes those frames with their rows out of order, and their samples only where they are wanted.
 */
bool p2_story_tell(const p2_story *story, p2_recorder *recorder, int64_t first, int64_t last,
                   p2_error *error);
/* The whole story, to a sink that may be NULL. */
bool p2_story_play(const p2_story *story, p2_sink *sink, p2_error *error);
void p2_story_save(const p2_story *story, const char *path);

/* Compares two logs. The report is valid until the next call. */
p2_verdict p2_test_compare(const char *a, const char *b, p2_compare_options options,
                           const char **report);
p2_text p2_test_load(const char *path);

#endif
