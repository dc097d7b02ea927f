/* The layout of a sweep's folder:
 *
 *     sweep.txt               `key: value` lines that say which sweep this is
 *     runs/012/012345.npz     a thousand runs to a folder
 *     runs/000/000012.zip     or, if they are packed, a thousand packs to a folder
 *     manifest.csv            once every run is done
 *     manifest-3-of-8.csv     once every run of that shard is done
 *     manifest*.sizes         beside each, the sizes of the runs' files if those are text
 *     messages*.csv           beside each manifest: its runs' doubts and errors
 *     manifest*.journal       the finished runs, until their manifest is written
 */
#ifndef P2_SWEEP_FOLDER_H
#define P2_SWEEP_FOLDER_H

#include "base/array.h"
#include "base/text.h"
#include "log/output_options.h"
#include "sweep/shard.h"

/* What sweep.txt says. */
typedef struct p2_sweep_facts {
    int64_t run_count;
    int64_t runs_per_file; /* 0 unless they are packed */
    p2_format format;
} p2_sweep_facts;

typedef P2_ARRAY(p2_shard) p2_shard_list;

/* These append to the path. */
void p2_add_shard_path(p2_text *path, const char *folder, const char *stem, p2_shard shard,
                       const char *extension);
void p2_add_manifest_path(p2_text *path, const char *folder, p2_shard shard, const char *extension);

/* Reads "I" SEPARATOR "N" from the start of the text. Returns what follows, or NULL. */
const char *p2_scan_shard(const char *text, const char *separator, p2_shard *shard);

/* Appends the line of sweep.txt that identifies the scene. */
void p2_add_scene_line(p2_text *description, uint64_t scene_hash);

/* Makes the folder and writes the `key: value` lines to its sweep.txt, or checks that they are
 * there. Any number of shards may do so at once. */
bool p2_folder_claim(const char *folder, const char *description, int64_t runs_per_file,
                     p2_error *error);
/* Checks those lines alone, of a folder that a sweep has claimed. */
bool p2_folder_inspect(const char *folder, const char *description, p2_sweep_facts *facts,
                       p2_error *error);

/* Those that have a manifest, in order of count and index. */
bool p2_folder_list_shards(const char *folder, p2_shard_list *shards, p2_error *error);

#endif
