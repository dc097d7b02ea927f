#include "log/output.h"

#include "base/path.h"
#include "log/formats.h"

#include <string.h>

static const char *const extensions[] = {".p2log", ".csv", ".csv.gz", ".jsonl", ".npz"};

const char *p2_format_name(p2_format format) {
    return extensions[format] + 1;
}

bool p2_format_from_name(const char *name, p2_format *format, p2_error *error) {
    for (p2_format each = 0; each < P2_COUNT_OF(extensions); each++) {
        if (strcmp(name, p2_format_name(each)) == 0) {
            *format = each;
            return true;
        }
    }
    return p2_fail(error, "unknown format '%s'; the formats are p2log, csv, csv.gz, jsonl and npz",
                   name);
}

bool p2_format_from_path(const char *path, p2_format *format, p2_error *error) {
    for (p2_format each = 0; each < P2_COUNT_OF(extensions); each++) {
        if (p2_path_ends_with(path, extensions[each]) ||
            (each == P2_FORMAT_CSV && strcmp(path, "-") == 0)) {
            *format = each;
            return true;
        }
    }
    return p2_fail(error,
                   "cannot tell the format of %s; end its name in .p2log, .csv, .csv.gz, .jsonl "
                   "or .npz",
                   path);
}

p2_sink *p2_sink_open(const p2_output_options *options, p2_error *error) {
    p2_output_file file;
    if (!p2_output_open(&file, options->path, error)) {
        return NULL;
    }
    p2_sink *sink = options->format == P2_FORMAT_P2LOG ? p2_log_sink_create(options, file)
                    : options->format == P2_FORMAT_NPZ ? p2_npz_sink_create(options, file)
                                                       : p2_text_sink_create(options, file);
    if (!sink) {
        p2_output_discard(&file);
        p2_fail_memory(error);
    }
    return sink;
}
