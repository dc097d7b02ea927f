#include "src/dump/sweep_logs.h"

#include "base/csv_reader.h"
#include "base/input_file.h"
#include "base/number_text.h"
#include "base/path.h"

#include <string.h>

typedef struct walk {
    const char *folder, *manifest;
    p2_entry_visitor *visit;
    void *context;
    size_t run_column, status_column, file_column, column_count;
    p2_text path;
} walk;

static size_t find_column(const p2_csv_row *heading, const char *name) {
    size_t column = 0;
    while (column < heading->count && strcmp(heading->fields[column], name) != 0) {
        column++;
    }
    return column;
}

static bool visit_row(walk *job, const p2_csv_row *row, p2_error *error) {
    p2_sweep_entry entry = {0};
    if (row->count < job->column_count ||
        !p2_parse_integer(row->fields[job->run_column], &entry.run)) {
        return p2_fail(error, "%s:%zu: this is not the row of a run", job->manifest, row->line);
    }
    const char *file = row->fields[job->file_column];
    if (*file && !p2_path_ends_with(file, ".p2log")) {
        return p2_fail(error,
                       "the runs in %s are files like %s, and only logs can be dumped; sweep with "
                       "--format p2log",
                       job->folder, file);
    }
    p2_text_truncate(&job->path, 0);
    p2_text_add(&job->path, job->folder);
    p2_path_append(&job->path, file);
    entry.path = *file ? job->path.data : NULL;
    entry.ok = strcmp(row->fields[job->status_column], "ok") == 0;
    return job->path.failed ? p2_fail_memory(error) : job->visit(job->context, &entry, error);
}

static bool visit_rows(walk *job, p2_csv_reader *reader, p2_error *error) {
    p2_csv_row row;
    if (!p2_csv_read(reader, &row, error)) {
        return false;
    }
    job->run_column = find_column(&row, "run");
    job->status_column = find_column(&row, "status");
    job->file_column = find_column(&row, "file");
    size_t last = job->run_column > job->status_column ? job->run_column : job->status_column;
    job->column_count = 1 + (last > job->file_column ? last : job->file_column);
    if (job->column_count > row.count) {
        return p2_fail(error, "%s lacks one of the columns run, status and file", job->manifest);
    }
    bool good = true;
    while (good && (good = p2_csv_read(reader, &row, error)) && row.count > 0) {
        good = visit_row(job, &row, error);
    }
    return good;
}

static bool visit_manifest(walk *job, p2_error *error) {
    if (!p2_path_exists(job->manifest)) {
        return p2_fail(
            error,
            "%s is a folder with no manifest.csv; if it is a sweep's, finish the sweep, or "
            "join its shards with phys2d-sweep --merge",
            job->folder);
    }
    FILE *stream = p2_input_open(job->manifest, error);
    if (!stream) {
        return false;
    }
    p2_csv_reader *reader = p2_csv_open(stream, job->manifest);
    bool good = reader ? visit_rows(job, reader, error) : p2_fail_memory(error);
    p2_csv_close(reader);
    p2_input_close(stream);
    return good;
}

bool p2_visit_sweep_logs(const char *folder, p2_entry_visitor *visit, void *context,
                         p2_error *error) {
    p2_text manifest = {0};
    p2_text_add(&manifest, folder);
    p2_path_append(&manifest, P2_MANIFEST_NAME);
    walk job = {.folder = folder, .manifest = manifest.data, .visit = visit, .context = context};
    bool good = manifest.failed ? p2_fail_memory(error) : visit_manifest(&job, error);
    p2_text_free(&job.path);
    p2_text_free(&manifest);
    return good;
}
