#include "base/path.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *p2_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *p2_path_extension(const char *path) {
    const char *name = p2_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

bool p2_path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

void p2_path_append(p2_text *path, const char *name) {
    if (path->length > 0 && path->data[path->length - 1] != '/') {
        p2_text_add_char(path, '/');
    }
    p2_text_add(path, name);
}

bool p2_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool p2_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool p2_is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool stat_file_or_holder(const char *path, struct stat *status) {
    if (stat(path, status) == 0) {
        return true;
    }
    bool is_inside_file = errno == ENOTDIR;
    char holder[PATH_MAX];
    (void)snprintf(holder, sizeof holder, "%.*s", (int)(p2_path_name(path) - path) - 1, path);
    return is_inside_file && stat(holder, status) == 0;
}

bool p2_same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat_file_or_holder(first, &a) && stat_file_or_holder(second, &b) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Makes every folder whose name ends at a slash in `path`. */
static bool make_folders(p2_text *path, p2_error *error) {
    bool made = !path->failed || p2_fail_memory(error);
    for (size_t i = 1; made && i < path->length; i++) {
        if (path->data[i] == '/') {
            path->data[i] = '\0';
            if (mkdir(path->data, 0777) != 0) {
                int cause = errno;
                made = p2_is_folder(path->data);
                errno = cause;
            }
            made = made || p2_fail_system(error, "make the folder", path->data);
            path->data[i] = '/';
        }
    }
    p2_text_free(path);
    return made;
}

bool p2_make_folder(const char *path, p2_error *error) {
    p2_text copy = {0};
    p2_text_format(&copy, "%s/", path);
    return make_folders(&copy, error);
}

bool p2_make_parent_folder(const char *path, p2_error *error) {
    p2_text copy = {0};
    p2_text_add(&copy, path);
    return make_folders(&copy, error);
}

const char *p2_temporary_place(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Adds a template for mkstemp and its like, and returns the folder that it is in. */
static const char *add_temporary_name(p2_text *path) {
    const char *folder = p2_temporary_place();
    p2_text_format(path, "%s/phys2d-XXXXXX", folder);
    return folder;
}

bool p2_make_temporary_folder(p2_text *path, p2_error *error) {
    assert(path->length == 0);
    const char *parent = add_temporary_name(path);
    if (path->failed || !mkdtemp(path->data)) {
        p2_fail_system(error, "make a temporary folder in", parent);
        p2_text_free(path);
        return false;
    }
    return true;
}

FILE *p2_temporary_file(p2_error *error) {
    p2_text path = {0};
    const char *folder = add_temporary_name(&path);
    int descriptor = path.failed ? -1 : mkostemp(path.data, O_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (!stream) {
        p2_fail_system(error, "make a temporary file in", folder);
    }
    if (descriptor >= 0) {
        unlink(path.data);
        if (!stream) {
            close(descriptor);
        }
    }
    p2_text_free(&path);
    return stream;
}
