#include "base/disk_space.h"

#include <limits.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/path.h"

uint64_t p2_free_space(const char *path) {
    if (strcmp(path, "-") == 0 || p2_is_special_file(path)) {
        return UINT64_MAX;
    }
    /* The nearest folder that exists decides. The prefix lets the search reach the root, or ".". */
    char place[PATH_MAX];
    (void)snprintf(place, sizeof place, "%s%s", *path == '/' ? "/." : "./", path);
    struct statvfs disk = {0};
    for (char *slash = NULL; statvfs(place, &disk) != 0 && (slash = strrchr(place, '/'));) {
        *slash = '\0';
    }
    /* Reserved blocks do not count even for root: they may be another user's, as in a container. */
    return disk.f_blocks > 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : UINT64_MAX;
}

p2_size_text p2_spell_size(double bytes) {
    static const char *const UNITS[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof UNITS / sizeof *UNITS; unit++) {
        bytes /= 1000;
    }
    p2_size_text size;
    (void)snprintf(size.text, sizeof size.text, "%.3g %s", bytes, UNITS[unit]);
    return size;
}

bool p2_check_room(const char *path, double size, uint64_t max_size, p2_error *error) {
    const char *name = strcmp(path, "-") == 0 ? "the output" : path;
    if (max_size > 0 && size > (double)max_size) {
        return p2_fail(error, "%s would take %s, but --max-size is %s", name,
                       p2_spell_size(size).text, p2_spell_size((double)max_size).text);
    }
    double room = (double)p2_free_space(path);
    return size <= room || p2_fail(error, "%s would take %s, but its disk has only %s free", name,
                                   p2_spell_size(size).text, p2_spell_size(room).text);
}
