#include "base/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/input_file.h"

enum {
    SIZE_LIMIT = 1 << 16
};

/* The first two numbers of a file. One that is missing, or is "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    p2_text path = {0};
    p2_text contents = {0};
    p2_error error;
    p2_text_format(&path, "%s/%s", folder, name);
    (void)p2_read_file(p2_text_string(&path), SIZE_LIMIT, &contents, &error);
    char *end = NULL;
    numbers[0] = strtoll(p2_text_string(&contents), &end, 10);
    numbers[1] = strtoll(end, NULL, 10);
    p2_text_free(&path);
    p2_text_free(&contents);
}

static long long group_quota(const char *folder, bool unified) {
    long long quota[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    long long period[2] = {quota[1]};
    if (!unified) {
        read_numbers(folder, "cpu.cfs_period_us", period);
    }
    return quota[0] > 0 && period[0] > 0 ? (quota[0] - 1) / period[0] + 1 : INT_MAX;
}

static long long hierarchy_quota(const char *mount, bool unified, const char *group) {
    p2_text folder = {0};
    p2_text_format(&folder, "%s%s", mount, unified ? "" : "/cpu");
    size_t root_length = folder.length;
    p2_text_add(&folder, group);
    long long least = INT_MAX;
    while (!folder.failed) {
        long long quota = group_quota(folder.data, unified);
        least = quota < least ? quota : least;
        const char *slash = strrchr(folder.data + root_length, '/');
        if (!slash) {
            break;
        }
        p2_text_truncate(&folder, (size_t)(slash - folder.data));
    }
    p2_text_free(&folder);
    return least;
}

int p2_cgroup_processors(const char *membership_path, const char *mount) {
    p2_text membership = {0};
    p2_error error;
    long long least = INT_MAX;
    char *rest = NULL;
    bool found = p2_read_file(membership_path, SIZE_LIMIT, &membership, &error);
    /* A line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
    for (char *line = found ? strtok_r(membership.data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        bool unified = strncmp(line, "0::", 3) == 0;
        const char *group = strchr(line, '/');
        if (group && (unified || strstr(line, "cpu,") || strstr(line, "cpu:"))) {
            long long quota = hierarchy_quota(mount, unified, group);
            least = quota < least ? quota : least;
        }
    }
    p2_text_free(&membership);
    return (int)least;
}

int p2_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        count = CPU_COUNT(&allowed);
    }
#endif
    if (count <= 1) {
        return 1;
    }
    int quota = p2_cgroup_processors("/proc/self/cgroup", "/sys/fs/cgroup");
    return quota < count ? quota : (int)count;
}
