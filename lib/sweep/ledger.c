#include "sweep/ledger.h"

#include "base/number_text.h"
#include "base/path.h"
#include "sweep/messages.h"

/* In the scratch text. */
static bool set_messages_path(p2_ledger *ledger, p2_shard shard, p2_error *error) {
    p2_text_truncate(&ledger->scratch, 0);
    p2_add_shard_path(&ledger->scratch, ledger->files.folder, "messages", shard, ".csv");
    return !ledger->scratch.failed || p2_fail_memory(error);
}

static bool read_manifest(p2_ledger *ledger, p2_shard shard, p2_error *error) {
    p2_text *path = &ledger->scratch;
    p2_text_truncate(path, 0);
    p2_add_manifest_path(path, ledger->files.folder, shard, ".csv");
    if (path->failed) {
        return p2_fail_memory(error);
    }
    if (!p2_path_exists(path->data)) {
        return true;
    }
    return p2_manifest_read(path->data, &ledger->journal, error) &&
           set_messages_path(ledger, shard, error) &&
           (!p2_path_exists(path->data) || p2_messages_read(path->data, &ledger->journal, error));
}

bool p2_ledger_is_done(p2_ledger *ledger, int64_t run, bool *done, p2_error *error) {
    bool read = p2_journal_find(&ledger->journal, run, &ledger->row, error);
    *done = ledger->row.length > 0;
    return read;
}

bool p2_ledger_survey_pack(p2_ledger *ledger, int64_t pack, p2_run_pack_state *state,
                           p2_error *error) {
    const p2_run_files *files = &ledger->files;
    state->missing_count = 0;
    state->has_file.count = 0;
    for (int64_t run = pack * files->runs_per_file; run < p2_run_pack_end(files, pack); run++) {
        bool done = false;
        if (!p2_ledger_is_done(ledger, run, &done, error)) {
            return false;
        }
        state->missing_count += !done;
        if (!p2_array_push(&state->has_file, *p2_row_get(&ledger->row, "file") != '\0')) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

/* Counts the run as done, or forgets it if its file is lost or cut short. */
static bool verify_run(p2_ledger *ledger, int64_t run, p2_error *error) {
    bool done = false;
    if (!p2_ledger_is_done(ledger, run, &done, error)) {
        return false;
    }
    if (*p2_row_get(&ledger->row, "file")) {
        int64_t size = 0;
        size = p2_parse_integer(p2_row_get(&ledger->row, P2_SIZE_COLUMN), &size) ? size : -1;
        p2_set_run_path(&ledger->scratch, &ledger->files, run);
        if (ledger->scratch.failed) {
            return p2_fail_memory(error);
        }
        if (!p2_run_file_is_whole(ledger->scratch.data, ledger->files.format, size)) {
            return p2_journal_forget(&ledger->journal, run, error);
        }
    }
    ledger->done_count += done;
    return true;
}

/* A pack counts only whole and with all its rows. Otherwise it is made from the pending files. */
static bool verify_pack(p2_ledger *ledger, int64_t pack, p2_run_pack_state *state,
                        p2_error *error) {
    const p2_run_files *files = &ledger->files;
    if (!p2_ledger_survey_pack(ledger, pack, state, error)) {
        return false;
    }
    int64_t count = (int64_t)state->has_file.count;
    int64_t goal = ledger->done_count + count;
    if (state->missing_count == 0 && p2_run_pack_is_whole(files, pack)) {
        p2_run_pack_remove_pending(files, pack);
        ledger->done_count = goal;
        return true;
    }
    for (int64_t i = 0; i < count; i++) {
        if (!verify_run(ledger, pack * files->runs_per_file + i, error)) {
            return false;
        }
    }
    return ledger->done_count < goal ||
           p2_run_pack_write(files, pack, state->has_file.items, error);
}

static bool verify(p2_ledger *ledger, p2_error *error) {
    p2_shard shard = ledger->journal.shard;
    p2_run_pack_state state = {0};
    bool good = true;
    for (int64_t run = p2_shard_first(shard); good && run < ledger->files.run_count;
         run += shard.count * shard.block) {
        good = ledger->files.runs_per_file > 0
                   ? verify_pack(ledger, run / shard.block, &state, error)
                   : verify_run(ledger, run, error);
    }
    p2_array_free(&state.has_file);
    return good;
}

bool p2_ledger_open(p2_ledger *ledger, const p2_run_files *files, p2_shard shard, p2_error *error) {
    const char *folder = files->folder;
    shard.block = files->runs_per_file > 0 ? files->runs_per_file : 1;
    *ledger = (p2_ledger){.files = *files};
    p2_add_manifest_path(&ledger->journal_path, folder, shard, ".journal");
    p2_add_manifest_path(&ledger->manifest_path, folder, shard, ".csv");
    if (ledger->journal_path.failed || ledger->manifest_path.failed) {
        return p2_fail_memory(error);
    }
    bool opened = p2_journal_open(&ledger->journal, ledger->journal_path.data, shard,
                                  files->run_count, error);
    ledger->has_unsaved_rows = !opened || ledger->journal.size > 0;
    opened = opened && p2_folder_list_shards(folder, &ledger->finished_shards, error);
    for (size_t i = 0; opened && i < ledger->finished_shards.count; i++) {
        /* Shards of another count may have done some of these runs. */
        p2_shard other = ledger->finished_shards.items[i];
        opened = (other.count == shard.count && other.index != shard.index) ||
                 read_manifest(ledger, other, error);
    }
    return opened && read_manifest(ledger, P2_UNSHARDED, error) &&
           (ledger->journal.size == 0 || verify(ledger, error));
}

void p2_ledger_close(p2_ledger *ledger) {
    p2_journal_close(&ledger->journal, ledger->has_unsaved_rows);
    p2_array_free(&ledger->finished_shards);
    p2_text_free(&ledger->journal_path);
    p2_text_free(&ledger->manifest_path);
    p2_text_free(&ledger->row);
    p2_text_free(&ledger->scratch);
}

bool p2_ledger_add(p2_ledger *ledger, int64_t run, const p2_text *row, p2_error *error) {
    ledger->has_unsaved_rows = true;
    return p2_journal_add(&ledger->journal, run, row, error);
}

bool p2_ledger_write_manifest(p2_ledger *ledger, bool complete, p2_tally *tally, p2_error *error) {
    /* The messages come first, since the manifest says that the sweep is finished. */
    int64_t doubtful = 0;
    bool written =
        (!complete ||
         (set_messages_path(ledger, ledger->journal.shard, error) &&
          p2_messages_write(ledger->scratch.data, &ledger->journal, &doubtful, error))) &&
        p2_manifest_write(ledger->manifest_path.data, &ledger->journal, complete, tally, error);
    tally->doubtful = doubtful;
    ledger->has_unsaved_rows = ledger->has_unsaved_rows && !(written && complete);
    return written;
}
