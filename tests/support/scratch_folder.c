#include "tests/support/scratch_folder.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/input_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "tests/support/testing.h"

static char home[PATH_MAX];
static char scratch[PATH_MAX];
static p2_text last_read;

int p2_test_enter_scratch(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/phys2d-test-XXXXXX", parent ? parent : "/tmp");
    return getcwd(home, sizeof home) && mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int p2_test_leave_scratch(void **state) {
    (void)state;
    p2_text_free(&last_read);
    return chdir(home) == 0 ? nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : -1;
}

void p2_test_write(const char *path, const char *contents) {
    p2_error error;
    if (!p2_make_parent_folder(path, &error) ||
        !p2_write_file(path, contents, strlen(contents), &error)) {
        fail_msg("%s", error.message);
    }
}

const char *p2_test_read(const char *path) {
    p2_error error;
    p2_text_truncate(&last_read, 0);
    if (!p2_read_file(path, SIZE_MAX, &last_read, &error)) {
        fail_msg("%s", error.message);
    }
    return p2_text_string(&last_read);
}
