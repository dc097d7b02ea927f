/* A file that is written as PATH.partial and renamed when whole, so that a failure never damages
 * an earlier one. "-" is standard output. A device or a pipe is written directly, and a symbolic
 * link is followed. Two processes cannot write one path at once: the second is refused. */
#ifndef P2_BASE_OUTPUT_FILE_H
#define P2_BASE_OUTPUT_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

#define P2_PARTIAL_SUFFIX ".partial"

/* Zeroed, it is closed, and discarding or keeping it does nothing. */
typedef struct p2_output_file {
    FILE *stream;       /* may be written directly; a failure then shows when it is committed */
    char *path;         /* the final one, for messages */
    char *partial_path; /* NULL when writing directly, and then the stream may not seek */
    uint64_t size;      /* bytes that went through p2_output_write */
    bool durable;       /* commit waits for the disk; it is set where an earlier file is replaced */
} p2_output_file;

bool p2_output_open(p2_output_file *file, const char *path, p2_error *error);
bool p2_output_write(p2_output_file *file, const void *data, size_t size, p2_error *error);
/* Hands what was written to the system, so that it outlives this process. */
bool p2_output_flush(p2_output_file *file, p2_error *error);

/* Each of these closes the file, whether or not it succeeds. */

/* Gives it its name. After a failure the partial file stays. */
bool p2_output_commit(p2_output_file *file, p2_error *error);
void p2_output_keep_partial(p2_output_file *file);
void p2_output_discard(p2_output_file *file);

/* Puts in the empty `target` the file that writing to `path` makes or replaces: the end of its
 * symbolic links, which need not exist. The partial file lies beside that one. */
void p2_output_target(const char *path, p2_text *target);
/* Deletes what an unfinished file of that name left behind, unless it is still being written. */
void p2_output_remove_partial(const char *path);

/* Opens, writes and commits; a failure leaves nothing behind. */
bool p2_write_file(const char *path, const void *data, size_t size, p2_error *error);

#endif
