#include "sweep/run_files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/input_file.h"
#include "base/path.h"
#include "log/compression/deflater.h"
#include "log/compression/zip.h"
#include "log/compression/zip_writer.h"
#include "log/output.h"
#include "log/p2log/chunk.h"

enum {
    FILES_PER_FOLDER = 1000,
    FILES_IN_TWO_LEVELS = FILES_PER_FOLDER * FILES_PER_FOLDER, /* more take a third */
    COPY_BLOCK = 1 << 16
};

static void add_number(p2_text *path, int64_t number, int64_t count, const char *extension) {
    p2_text_format(path, "%0*" PRId64 ".%s", count > FILES_IN_TWO_LEVELS ? 9 : 6, number,
                   extension);
}

/* As runs/012/012345.npz, where `count` is that of all such files. */
static void add_place(p2_text *path, int64_t number, int64_t count, const char *extension) {
    p2_text_add(path, "runs/");
    if (count > FILES_IN_TWO_LEVELS) {
        p2_text_format(path, "%03" PRId64 "/", number / FILES_IN_TWO_LEVELS);
    }
    p2_text_format(path, "%03" PRId64 "/", number / FILES_PER_FOLDER % FILES_PER_FOLDER);
    add_number(path, number, count, extension);
}

static void add_pack(p2_text *path, const p2_run_files *files, int64_t pack, const char *ending) {
    add_place(path, pack, (files->run_count - 1) / files->runs_per_file + 1, ending);
}

static void add_run(p2_text *path, const p2_run_files *files, int64_t run,
                    const char *pack_ending) {
    const char *extension = p2_format_name(files->format);
    if (files->runs_per_file == 0) {
        add_place(path, run, files->run_count, extension);
        return;
    }
    add_pack(path, files, run / files->runs_per_file, pack_ending);
    p2_text_add_char(path, '/');
    add_number(path, run, files->run_count, extension);
}

void p2_add_run_name(p2_text *name, const p2_run_files *files, int64_t run) {
    add_run(name, files, run, "zip");
}

static p2_text *start_path(p2_text *path, const p2_run_files *files) {
    p2_text_truncate(path, 0);
    p2_text_add(path, files->folder);
    p2_path_append(path, "");
    return path;
}

void p2_set_run_path(p2_text *path, const p2_run_files *files, int64_t run) {
    add_run(start_path(path, files), files, run, "pending");
}

/* ---- Whole or cut ---- */

static bool ends_with(int descriptor, off_t size, const char *ending) {
    char found[P2_MAGIC_SIZE];
    off_t length = (off_t)strlen(ending);
    return size > length && pread(descriptor, found, (size_t)length, size - length) == length &&
           memcmp(found, ending, (size_t)length) == 0;
}

static bool inflates(const char *path) {
    gzFile file = gzopen(path, "rb");
    char block[COPY_BLOCK];
    int count = 0;
    while (file && (count = gzread(file, block, sizeof block)) > 0) {
    }
    bool is_gzip = file && !gzdirect(file);
    return file && gzclose(file) == Z_OK && count == 0 && is_gzip;
}

bool p2_run_file_is_whole(const char *path, p2_format format, int64_t size) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    bool whole = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                 (size >= 0                    ? status.st_size == size
                  : format == P2_FORMAT_P2LOG  ? ends_with(descriptor, status.st_size, P2_LOG_MAGIC)
                  : format == P2_FORMAT_NPZ    ? p2_zip_is_whole(descriptor)
                  : format == P2_FORMAT_CSV_GZ ? inflates(path)
                                               : ends_with(descriptor, status.st_size, "\n"));
    close(descriptor);
    return whole;
}

bool p2_run_pack_is_whole(const p2_run_files *files, int64_t pack) {
    p2_text path = {0};
    add_pack(start_path(&path, files), files, pack, "zip");
    /* An npz is a zip file too. */
    bool whole = !path.failed && p2_run_file_is_whole(path.data, P2_FORMAT_NPZ, -1);
    p2_text_free(&path);
    return whole;
}

/* ---- Packing ---- */

int64_t p2_run_pack_end(const p2_run_files *files, int64_t pack) {
    int64_t end = (pack + 1) * files->runs_per_file;
    return end < files->run_count ? end : files->run_count;
}

void p2_run_pack_remove_pending(const p2_run_files *files, int64_t pack) {
    p2_text pending = {0};
    p2_text path = {0};
    add_pack(start_path(&pending, files), files, pack, "pending");
    if (!pending.failed && p2_is_folder(pending.data)) {
        for (int64_t run = pack * files->runs_per_file; run < p2_run_pack_end(files, pack); run++) {
            p2_set_run_path(&path, files, run);
            (void)(path.failed || unlink(path.data));
        }
        (void)rmdir(pending.data);
    }
    p2_text_free(&pending);
    p2_text_free(&path);
}

static bool add_file(p2_zip_file *zip, const char *path, p2_arena *names, p2_error *error) {
    const char *name = p2_arena_format(names, "%s", p2_path_name(path));
    FILE *stream = p2_input_open(path, error);
    bool good =
        stream && (name || p2_fail_memory(error)) && p2_zip_begin_member(zip, name, "", error);
    char block[COPY_BLOCK];
    for (size_t size = 0; good && (size = fread(block, 1, sizeof block, stream)) > 0;) {
        uint8_t *room = p2_zip_extend(zip, size, error);
        good = room && memcpy(room, block, size);
    }
    good = good && (!ferror(stream) || p2_fail_system(error, "read", path));
    p2_input_close(stream);
    return good && p2_zip_end_member(zip, error);
}

bool p2_run_pack_write(const p2_run_files *files, int64_t pack, const bool *has_file,
                       p2_error *error) {
    p2_text path = {0};
    p2_arena names = {0};
    p2_zip_file zip = {0};
    add_pack(start_path(&path, files), files, pack, "zip");
    bool good = (!path.failed || p2_fail_memory(error)) &&
                p2_make_parent_folder(path.data, error) &&
                p2_output_open(&zip.file, path.data, error);
    zip.file.durable = true; /* since the pending files are deleted next */
    int64_t first = pack * files->runs_per_file;
    for (int64_t run = first; good && run < p2_run_pack_end(files, pack); run++) {
        p2_set_run_path(&path, files, run);
        good = path.failed ? p2_fail_memory(error)
                           : !has_file[run - first] || add_file(&zip, path.data, &names, error);
    }
    good = good && p2_zip_commit(&zip, error);
    if (good) {
        p2_run_pack_remove_pending(files, pack);
    }
    p2_zip_free(&zip);
    p2_arena_free(&names);
    p2_text_free(&path);
    return good;
}
