/* The files of a sweep's runs: where they are, whether they are whole, and packing them.
 *
 * Throughout lib/sweep and lib/log, a pack is the zip file of --runs-per-file runs, and never the
 * direct solver's group of SIMD lanes.
 *
 * In a packed sweep a run first has a file of its own, in PACK.pending/. When all of a pack's runs
 * are done, their files are copied into it in order, and deleted. So a kill loses no finished run,
 * and a pack has the same bytes whatever the order of the work. */
#ifndef P2_SWEEP_RUN_FILES_H
#define P2_SWEEP_RUN_FILES_H

#include "base/text.h"
#include "log/output_options.h"

typedef struct p2_run_files {
    const char *folder;
    p2_format format;
    int64_t run_count;
    int64_t runs_per_file; /* 0 unless they are packed */
} p2_run_files;

/* Appends the run's file as the manifest names it, from the folder. */
void p2_add_run_name(p2_text *name, const p2_run_files *files, int64_t run);
/* Replaces the text with the path to which the run is written. */
void p2_set_run_path(p2_text *path, const p2_run_files *files, int64_t run);

/* A log, an npz and a gzip file show by their ends whether they were cut short. Plain text cannot,
 * so its size is kept, and given here; -1 if it is not known. */
bool p2_run_file_is_whole(const char *path, p2_format format, int64_t size);

/* One past the last of its runs. */
int64_t p2_run_pack_end(const p2_run_files *files, int64_t pack);
bool p2_run_pack_is_whole(const p2_run_files *files, int64_t pack);
/* `has_file` says of each of its runs whether it has one. */
bool p2_run_pack_write(const p2_run_files *files, int64_t pack, const bool *has_file,
                       p2_error *error);
/* Of a pack that is whole. */
void p2_run_pack_remove_pending(const p2_run_files *files, int64_t pack);

#endif
