#include "sweep/folder.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/input_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "log/output.h"

#define DESCRIPTION_NAME "sweep.txt"
#define VERSION_KEY "phys2d sweep format:"
#define PACKING_KEY "runs per file:"

enum {
    /* A folder without packs keeps the first version, which older releases read. */
    PLAIN_VERSION = 1,
    PACKED_VERSION = 2,
    MOST_DESCRIPTION_BYTES = 16 << 20,
    MOST_SHOWN = 200 /* bytes of a line, in a message */
};

void p2_add_shard_path(p2_text *path, const char *folder, const char *stem, p2_shard shard,
                       const char *extension) {
    p2_text_add(path, folder);
    p2_path_append(path, stem);
    if (shard.count > 1) {
        p2_text_format(path, "-%" PRId64 "-of-%" PRId64, shard.index, shard.count);
    }
    p2_text_add(path, extension);
}

void p2_add_manifest_path(p2_text *path, const char *folder, p2_shard shard,
                          const char *extension) {
    p2_add_shard_path(path, folder, "manifest", shard, extension);
}

static const char *scan_count(const char *text, int64_t *count) {
    size_t length = strspn(text, "0123456789");
    *count = strtoll(text, NULL, 10);
    return length > 0 && *count <= INT32_MAX ? text + length : NULL;
}

const char *p2_scan_shard(const char *text, const char *separator, p2_shard *shard) {
    shard->block = 1;
    text = scan_count(text, &shard->index);
    if (!text || strncmp(text, separator, strlen(separator)) != 0) {
        return NULL;
    }
    text = scan_count(text + strlen(separator), &shard->count);
    return shard->index < shard->count ? text : NULL;
}

void p2_add_scene_line(p2_text *description, uint64_t scene_hash) {
    p2_text_format(description, "scene: %016" PRIx64 "\n", scene_hash);
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* What follows the key and its colon, up to the end of that line; or an empty line. */
static const char *find_value(const char *lines, const char *key) {
    size_t length = strcspn(key, ":") + 1;
    for (; *lines; lines = next_line(lines)) {
        if (strncmp(lines, key, length) == 0) {
            return lines + length + strspn(lines + length, " ");
        }
    }
    return lines;
}

static void add_value(p2_text *text, const char *value) {
    size_t length = strcspn(value, "\r\n");
    p2_text_format(text, length > 0 ? "'%.*s'" : "none",
                   (int)(length < MOST_SHOWN ? length : MOST_SHOWN), value);
}

static bool compare(const char *folder, const char *stored, const char *description,
                    p2_error *error) {
    for (const char *line = description; *line; line = next_line(line)) {
        const char *before = find_value(stored, line);
        const char *now = find_value(line, line);
        size_t length = strcspn(now, "\n");
        if (strcspn(before, "\r\n") != length || strncmp(before, now, length) != 0) {
            p2_text change = {0};
            add_value(&change, before);
            p2_text_add(&change, " to ");
            add_value(&change, now);
            p2_fail(error,
                    "%s holds a different sweep: the %.*s changed from %s; use another folder, or "
                    "delete this one",
                    folder, (int)strcspn(line, ":"), line, p2_text_string(&change));
            p2_text_free(&change);
            return false;
        }
    }
    return true;
}

static bool read_facts(const char *stored, p2_sweep_facts *facts) {
    *facts = (p2_sweep_facts){0};
    char format[sizeof "csv.gz"] = "";
    p2_error no_files;
    (void)sscanf(find_value(stored, "format:"), "%6s", format);
    (void)p2_format_from_name(format, &facts->format, &no_files);
    int64_t version = 0;
    return scan_count(find_value(stored, VERSION_KEY), &version) &&
           scan_count(find_value(stored, "runs:"), &facts->run_count) &&
           (version == PLAIN_VERSION ||
            (version == PACKED_VERSION &&
             scan_count(find_value(stored, PACKING_KEY), &facts->runs_per_file) &&
             facts->runs_per_file > 0));
}

bool p2_folder_inspect(const char *folder, const char *description, p2_sweep_facts *facts,
                       p2_error *error) {
    p2_text path = {0};
    p2_text stored = {0};
    p2_text_add(&path, folder);
    p2_path_append(&path, DESCRIPTION_NAME);
    bool valid = path.failed ? p2_fail_memory(error)
                             : p2_read_file(path.data, MOST_DESCRIPTION_BYTES, &stored, error);
    if (valid && !read_facts(stored.data, facts)) {
        valid = p2_fail(error, "%s does not describe a sweep of format %d or %d", path.data,
                        PLAIN_VERSION, PACKED_VERSION);
    }
    valid = valid && compare(folder, stored.data, description, error);
    p2_text_free(&path);
    p2_text_free(&stored);
    return valid;
}

/* The file appears whole, and of several that race the first one's stays. */
static bool publish(const char *path, const char *description, int64_t runs_per_file,
                    p2_error *error) {
    char host[_POSIX_HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof host - 1);
    p2_text temporary = {0};
    p2_text contents = {0};
    p2_text_format(&temporary, "%s.%s.%ld", path, host, (long)getpid());
    p2_text_format(&contents, VERSION_KEY " %d\n%s",
                   runs_per_file > 0 ? PACKED_VERSION : PLAIN_VERSION, description);
    if (runs_per_file > 0) {
        p2_text_format(&contents, PACKING_KEY " %" PRId64 "\n", runs_per_file);
    }
    bool written = temporary.failed || contents.failed
                       ? p2_fail_memory(error)
                       : p2_write_file(temporary.data, contents.data, contents.length, error);
    if (written) {
        /* Some file systems have no links. */
        written = link(temporary.data, path) == 0 || errno == EEXIST ||
                  rename(temporary.data, path) == 0 || p2_fail_system(error, "write", path);
        unlink(temporary.data);
    }
    p2_text_free(&temporary);
    p2_text_free(&contents);
    return written;
}

/* Leaves the path of that name in the folder. */
static bool holds(p2_text *path, const char *folder, const char *name) {
    p2_text_truncate(path, 0);
    p2_text_add(path, folder);
    p2_path_append(path, name);
    return !path->failed && p2_path_exists(path->data);
}

bool p2_folder_claim(const char *folder, const char *description, int64_t runs_per_file,
                     p2_error *error) {
    p2_text path = {0};
    /* In this order, since another shard writes the description before any result. */
    bool has_results = holds(&path, folder, "runs") || holds(&path, folder, "manifest.csv");
    bool claimed = holds(&path, folder, DESCRIPTION_NAME);
    if (path.failed) {
        claimed = p2_fail_memory(error);
    } else if (!claimed && has_results) {
        p2_fail(error,
                "%s holds runs or a manifest but no " DESCRIPTION_NAME
                ", so they may not be this sweep's; use another folder",
                folder);
    } else if (!claimed) {
        claimed =
            p2_make_folder(folder, error) && publish(path.data, description, runs_per_file, error);
    }
    p2_text_free(&path);
    p2_sweep_facts facts;
    if (!claimed || !p2_folder_inspect(folder, description, &facts, error)) {
        return false;
    }
    return facts.runs_per_file == runs_per_file ||
           (facts.runs_per_file > 0
                ? p2_fail(error,
                          "%s holds a different sweep: it was made with --runs-per-file %" PRId64,
                          folder, facts.runs_per_file)
                : p2_fail(error, "%s holds a different sweep: it was made without --runs-per-file",
                          folder));
}

static int compare_shards(const void *first, const void *second) {
    const p2_shard *a = first;
    const p2_shard *b = second;
    return (int)(a->count != b->count ? a->count - b->count : a->index - b->index);
}

bool p2_folder_list_shards(const char *folder, p2_shard_list *shards, p2_error *error) {
    static const char PREFIX[] = "manifest-";
    DIR *listing = opendir(folder);
    if (!listing) {
        return p2_fail_system(error, "read", folder);
    }
    bool stored = true;
    for (const struct dirent *entry = NULL; stored && (entry = readdir(listing)) != NULL;) {
        p2_shard shard;
        const char *rest = strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0
                               ? p2_scan_shard(entry->d_name + strlen(PREFIX), "-of-", &shard)
                               : NULL;
        if (rest && strcmp(rest, ".csv") == 0) {
            stored = p2_array_push(shards, shard) || p2_fail_memory(error);
        }
    }
    closedir(listing);
    if (shards->count > 1) {
        qsort(shards->items, shards->count, sizeof(p2_shard), compare_shards);
    }
    return stored;
}
