/* p2_sweep_merge, of sweep.h. */
#include <inttypes.h>

#include "sweep/ledger.h"
#include "sweep/sweep.h"

enum {
    MOST_RANGES_SHOWN = 30
};

/* Sets `has_gap` if any run of the shard is not done. */
static bool find_gap(p2_ledger *ledger, p2_shard shard, bool *has_gap, p2_error *error) {
    bool done = true;
    for (int64_t run = p2_shard_first(shard); done && run < ledger->journal.run_count;
         run = p2_shard_next(shard, run)) {
        if (!p2_ledger_is_done(ledger, run, &done, error)) {
            return false;
        }
    }
    *has_gap = !done;
    return true;
}

/* Lists them as `sbatch --array` takes them: 2,5-7. */
static bool list_unfinished(p2_ledger *ledger, int64_t shard_count, p2_text *list,
                            p2_error *error) {
    int range_count = 0;
    for (int64_t first = 0, end = 0; first < shard_count && range_count <= MOST_RANGES_SHOWN;
         first = ++end) {
        for (bool has_gap = true; has_gap && end < shard_count; end += has_gap) {
            if (!find_gap(ledger, (p2_shard){end, shard_count, ledger->journal.shard.block},
                          &has_gap, error)) {
                return false;
            }
        }
        if (end > first && ++range_count > MOST_RANGES_SHOWN) {
            p2_text_add(list, " and more");
        } else if (end > first) {
            p2_text_format(list, "%s%" PRId64, range_count > 1 ? "," : "", first);
            if (end - first > 1) {
                p2_text_format(list, "-%" PRId64, end - 1);
            }
        }
    }
    return !list->failed || p2_fail_memory(error);
}

static bool check_complete(p2_ledger *ledger, p2_error *error) {
    const p2_shard_list *finished = &ledger->finished_shards;
    int64_t shard_count = finished->count > 0 ? finished->items[finished->count - 1].count : 1;
    p2_text list = {0};
    bool complete = list_unfinished(ledger, shard_count, &list, error);
    if (complete && list.length > 0) {
        complete =
            finished->count > 0
                ? p2_fail(error, "%s: of %" PRId64 " shards, these are missing or unfinished: %s",
                          ledger->files.folder, shard_count, list.data)
                : p2_fail(error, "%s: every shard is missing or unfinished", ledger->files.folder);
    }
    p2_text_free(&list);
    return complete;
}

bool p2_sweep_merge(const char *folder, const p2_scene *scene, p2_sweep_summary *summary,
                    p2_error *error) {
    *summary = (p2_sweep_summary){0};
    p2_text description = {0};
    if (scene) {
        p2_add_scene_line(&description, p2_scene_hash(scene));
    }
    p2_ledger ledger = {0};
    p2_sweep_facts facts = {0};
    bool merged = (!description.failed || p2_fail_memory(error)) &&
                  p2_folder_inspect(folder, p2_text_string(&description), &facts, error);
    p2_run_files files = {folder, facts.format, facts.run_count, facts.runs_per_file};
    summary->total = facts.run_count;
    merged = merged && p2_ledger_open(&ledger, &files, P2_UNSHARDED, error) &&
             check_complete(&ledger, error) &&
             p2_ledger_write_manifest(&ledger, true, &summary->tally, error);

    p2_ledger_close(&ledger);
    p2_text_free(&description);
    return merged;
}
