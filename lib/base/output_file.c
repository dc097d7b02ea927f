#include "base/output_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

#define PARTIAL_FLAGS (O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)

enum {
    MOST_LINKS = 40 /* in a row, as in Linux */
};

/* Where the file system has no locks, writing goes ahead without one. */
static bool held_by_another(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* A partial file that an earlier run left is unlinked, not emptied, since it may be being read. */
static int create_partial(const char *path) {
    int descriptor = open(path, PARTIAL_FLAGS | O_CREAT | O_EXCL, 0666);
    if (descriptor < 0 && errno == EEXIST) {
        int earlier = open(path, PARTIAL_FLAGS);
        bool in_use = earlier >= 0 && held_by_another(earlier);
        if (!in_use && unlink(path) == 0) {
            descriptor = open(path, PARTIAL_FLAGS | O_CREAT | O_EXCL, 0666);
        }
        int cause = in_use || errno == EEXIST ? EWOULDBLOCK : errno;
        if (earlier >= 0) {
            close(earlier);
        }
        errno = cause;
    }
    if (descriptor >= 0 && held_by_another(descriptor)) {
        close(descriptor);
        errno = EWOULDBLOCK;
        return -1;
    }
    return descriptor;
}

static bool open_partial(p2_output_file *file, const struct stat *earlier, p2_error *error) {
    p2_text partial = {0};
    p2_text_add(&partial, file->path);
    p2_text_add(&partial, P2_PARTIAL_SUFFIX);
    file->partial_path = partial.data;
    if (partial.failed) {
        return p2_fail_memory(error);
    }
    int descriptor = create_partial(file->partial_path);
    if (descriptor < 0) {
        return errno == EWOULDBLOCK
                   ? p2_fail(error, "cannot write %s: it is already being written", file->path)
                   : p2_fail_system(error, "write", file->path);
    }
    if (file->durable) {
        (void)fchmod(descriptor, earlier->st_mode & 0777);
    }
    file->stream = fdopen(descriptor, "w+b");
    if (!file->stream) {
        unlink(file->partial_path);
        close(descriptor);
        return p2_fail_memory(error);
    }
    return true;
}

/* These name a file that is already open, whose holder would not see one renamed over it. */
static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/", 6) == 0;
}

static bool is_written_directly(const char *path, struct stat *status) {
    return stat(path, status) == 0 && (!S_ISREG(status->st_mode) || names_descriptor(path));
}

/* realpath would not do, as the file at the end need not exist. */
static void follow_links(p2_text *path) {
    char link[PATH_MAX];
    for (int turn = 0; turn < MOST_LINKS && !path->failed; turn++) {
        ssize_t length = readlink(p2_text_string(path), link, sizeof link);
        if (length <= 0) {
            return;
        }
        p2_text_truncate(path, *link == '/' ? 0 : (size_t)(p2_path_name(path->data) - path->data));
        p2_text_add_span(path, link, (size_t)length);
    }
}

void p2_output_target(const char *path, p2_text *target) {
    assert(target->length == 0);
    struct stat status;
    p2_text_add(target, path);
    if (strcmp(path, "-") != 0 && !is_written_directly(path, &status)) {
        follow_links(target);
    }
}

static bool open_named(p2_output_file *file, const char *path, p2_error *error) {
    struct stat status = {0};
    /* This refuses a loop of links, and one that the system does not let this user follow. */
    if (stat(path, &status) != 0 && errno != ENOENT) {
        return p2_fail_system(error, "write", path);
    }
    p2_text target = {0};
    p2_output_target(path, &target);
    file->path = target.data;
    if (target.failed) {
        return p2_fail_memory(error);
    }
    if (is_written_directly(path, &status)) {
        file->stream = fopen(path, S_ISREG(status.st_mode) ? "abe" : "wbe");
        return file->stream || p2_fail_system(error, "write", path);
    }
    file->durable = S_ISREG(status.st_mode);
    return open_partial(file, &status, error);
}

/* Returns whether the stream closed cleanly. */
static bool close_stream(p2_output_file *file) {
    FILE *stream = file->stream;
    file->stream = NULL;
    return !stream || (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
}

void p2_output_keep_partial(p2_output_file *file) {
    (void)close_stream(file);
    free(file->path);
    free(file->partial_path);
    *file = (p2_output_file){0};
}

bool p2_output_open(p2_output_file *file, const char *path, p2_error *error) {
    *file = (p2_output_file){0};
    if (strcmp(path, "-") == 0) {
        file->path = strdup("standard output");
        file->stream = file->path ? stdout : NULL;
        return file->path || p2_fail_memory(error);
    }
    if (!open_named(file, path, error)) {
        p2_output_keep_partial(file);
        return false;
    }
    return true;
}

bool p2_output_write(p2_output_file *file, const void *data, size_t size, p2_error *error) {
    assert(file->stream);
    file->size += size;
    return size == 0 || fwrite(data, 1, size, file->stream) == size ||
           p2_fail_system(error, "write", file->path);
}

bool p2_output_flush(p2_output_file *file, p2_error *error) {
    assert(file->stream);
    return (fflush(file->stream) == 0 && !ferror(file->stream)) ||
           p2_fail_system(error, "write", file->path);
}

/* A new name is on the disk only once its folder is. Some file systems cannot sync one. */
static bool sync_folder_of(const char *path) {
    p2_text folder = {0};
    p2_text_format(&folder, "%.*s.", (int)(p2_path_name(path) - path), path);
    int descriptor = folder.failed ? -1 : open(folder.data, O_RDONLY | O_CLOEXEC);
    p2_text_free(&folder);
    bool synced = descriptor < 0 || fsync(descriptor) == 0 || errno != EIO;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return synced;
}

/* An earlier file is given up only for bytes that are on the disk. The rename comes before the
 * close, which ends the lock. */
static bool give_name(const p2_output_file *file) {
    bool stored = !file->durable || fsync(fileno(file->stream)) == 0 || errno == EINVAL;
    return stored && rename(file->partial_path, file->path) == 0 &&
           (!file->durable || sync_folder_of(file->path));
}

bool p2_output_commit(p2_output_file *file, p2_error *error) {
    bool whole = p2_output_flush(file, error) &&
                 (((!file->partial_path || give_name(file)) && close_stream(file)) ||
                  p2_fail_system(error, "write", file->path));
    p2_output_keep_partial(file);
    return whole;
}

void p2_output_discard(p2_output_file *file) {
    if (file->partial_path) {
        unlink(file->partial_path);
    }
    p2_output_keep_partial(file);
}

void p2_output_remove_partial(const char *path) {
    p2_text partial = {0};
    p2_output_target(path, &partial);
    p2_text_add(&partial, P2_PARTIAL_SUFFIX);
    int descriptor = partial.failed ? -1 : open(partial.data, PARTIAL_FLAGS);
    if (descriptor >= 0) {
        if (!held_by_another(descriptor)) {
            unlink(partial.data);
        }
        close(descriptor);
    }
    p2_text_free(&partial);
}

bool p2_write_file(const char *path, const void *data, size_t size, p2_error *error) {
    p2_output_file file;
    if (!p2_output_open(&file, path, error)) {
        return false;
    }
    if (!p2_output_write(&file, data, size, error) || !p2_output_flush(&file, error)) {
        p2_output_discard(&file);
        return false;
    }
    return p2_output_commit(&file, error);
}
