#include "sweep/journal.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "log/bytes.h"

enum {
    /* Part of the checksum, so that a journal of another version reads as empty. */
    JOURNAL_VERSION = 1,
    WORD_SIZE = 8,
    HEAD_SIZE = 3 * WORD_SIZE,
    OPEN_TRIES = 2,
    LOCK_TRIES = 500,
    LOCK_PAUSE_NANOSECONDS = 10000000
};

/* Where a row lies. A hole in the index reads as zeros: no row. */
typedef struct extent {
    int64_t start, size;
} extent;

static uint64_t checksum(int64_t run, const p2_text *row) {
    return p2_hash_bytes(p2_hash_add(JOURNAL_VERSION, (uint64_t)run), row->data, row->length);
}

static bool write_at(FILE *file, const void *data, size_t size, int64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(fileno(file), (const char *)data + done, size - done, offset + (int64_t)done);
        if (written <= 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

static int64_t index_offset(const p2_journal *journal, int64_t run) {
    assert(p2_journal_covers(journal, run));
    return p2_shard_rank(journal->shard, run) * (int64_t)sizeof(extent);
}

/* Enters the entry that starts at the journal's end in the index, and moves the end past it. */
static bool note_entry(p2_journal *journal, int64_t run, size_t row_size, p2_error *error) {
    extent place = {journal->size + HEAD_SIZE, (int64_t)row_size};
    journal->size = place.start + place.size;
    return write_at(journal->index, &place, sizeof place, index_offset(journal, run)) ||
           p2_fail_system(error, "write", "a temporary file");
}

static bool read_row(const p2_journal *journal, extent place, p2_text *row, p2_error *error) {
    p2_text_truncate(row, 0);
    char *bytes = p2_text_reserve(row, (size_t)place.size);
    if (!bytes) {
        return p2_fail_memory(error);
    }
    if (place.size > 0 &&
        pread(fileno(journal->entries), bytes, (size_t)place.size, place.start) != place.size) {
        return p2_fail_system(error, "read", journal->path);
    }
    p2_text_commit(row, bytes + place.size);
    return true;
}

static bool recover(p2_journal *journal, int64_t file_size, p2_error *error) {
    uint8_t head[HEAD_SIZE];
    while (file_size - journal->size > HEAD_SIZE) {
        if (pread(fileno(journal->entries), head, HEAD_SIZE, journal->size) != HEAD_SIZE) {
            return p2_fail_system(error, "read", journal->path);
        }
        int64_t run = (int64_t)p2_get_le(head, WORD_SIZE);
        extent place = {journal->size + HEAD_SIZE, (int64_t)p2_get_le(head + WORD_SIZE, WORD_SIZE)};
        if (!p2_journal_covers(journal, run) || place.size <= 0 ||
            place.size > file_size - place.start) {
            break;
        }
        if (!read_row(journal, place, &journal->scratch, error)) {
            return false;
        }
        if (checksum(run, &journal->scratch) != p2_get_le(head + 2 * WORD_SIZE, WORD_SIZE)) {
            break;
        }
        if (!note_entry(journal, run, journal->scratch.length, error)) {
            return false;
        }
    }
    return ftruncate(fileno(journal->entries), journal->size) == 0 ||
           p2_fail_system(error, "write", journal->path);
}

/* A killed process keeps its lock until its last fsync returns, which may be after the next one has
 * started. So a held lock is waited for, for some seconds. */
static bool is_held_by_another(int descriptor) {
    for (int i = 0; i < LOCK_TRIES; i++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
    }
    return true;
}

/* A holder that finishes deletes its journal, so the file that was waited for may have no name. */
static bool open_locked(p2_journal *journal, struct stat *status, p2_error *error) {
    for (int i = 0; i < OPEN_TRIES; i++) {
        /* Appending suits every write: the file ends where its last whole entry does. */
        FILE *entries = fopen(journal->path, "a+be");
        if (!entries) {
            return p2_fail_system(error, "write", journal->path);
        }
        bool locked =
            is_held_by_another(fileno(entries))
                ? p2_fail(error, "another process is doing these runs: it holds %s", journal->path)
                : fstat(fileno(entries), status) == 0 ||
                      p2_fail_system(error, "read", journal->path);
        if (locked && status->st_nlink > 0) {
            journal->entries = entries;
            return true;
        }
        (void)fclose(entries);
        if (!locked) {
            return false;
        }
    }
    return p2_fail(error, "another process is doing these runs: it deleted %s", journal->path);
}

bool p2_journal_open(p2_journal *journal, const char *path, p2_shard shard, int64_t run_count,
                     p2_error *error) {
    assert(shard.index >= 0 && shard.index < shard.count);
    *journal = (p2_journal){
        .path = path, .shard = shard, .run_count = run_count, .index = p2_temporary_file(error)};
    struct stat status;
    return journal->index && open_locked(journal, &status, error) &&
           recover(journal, status.st_size, error);
}

void p2_journal_close(p2_journal *journal, bool needed) {
    if (journal->entries) {
        if (!needed) {
            unlink(journal->path);
        }
        (void)fclose(journal->entries);
    }
    if (journal->index) {
        (void)fclose(journal->index);
    }
    p2_text_free(&journal->scratch);
    *journal = (p2_journal){0};
}

bool p2_journal_covers(const p2_journal *journal, int64_t run) {
    return run >= 0 && run < journal->run_count && p2_shard_has(journal->shard, run);
}

bool p2_journal_add(p2_journal *journal, int64_t run, const p2_text *row, p2_error *error) {
    p2_text *entry = &journal->scratch;
    p2_text_truncate(entry, 0);
    uint8_t head[HEAD_SIZE];
    p2_put_le(head, (uint64_t)run, WORD_SIZE);
    p2_put_le(head + WORD_SIZE, row->length, WORD_SIZE);
    p2_put_le(head + 2 * WORD_SIZE, checksum(run, row), WORD_SIZE);
    p2_text_add_span(entry, (const char *)head, sizeof head);
    p2_text_add_span(entry, row->data, row->length);
    if (entry->failed || row->failed) {
        return p2_fail_memory(error);
    }
    if (!write_at(journal->entries, entry->data, entry->length, journal->size)) {
        return p2_fail_system(error, "write", journal->path);
    }
    return note_entry(journal, run, row->length, error);
}

bool p2_journal_forget(p2_journal *journal, int64_t run, p2_error *error) {
    return write_at(journal->index, &(extent){0, 0}, sizeof(extent), index_offset(journal, run)) ||
           p2_fail_system(error, "write", "a temporary file");
}

bool p2_journal_find(p2_journal *journal, int64_t run, p2_text *row, p2_error *error) {
    extent place = {0, 0};
    if (pread(fileno(journal->index), &place, sizeof place, index_offset(journal, run)) < 0) {
        return p2_fail_system(error, "read", "a temporary file");
    }
    return read_row(journal, place, row, error);
}
