/* An empty current folder for each test that makes files. */
#ifndef P2_TESTS_SUPPORT_SCRATCH_FOLDER_H
#define P2_TESTS_SUPPORT_SCRATCH_FOLDER_H

#define p2_scratch_test(test)                                                                      \
    cmocka_unit_test_setup_teardown(test, p2_test_enter_scratch, p2_test_leave_scratch)

int p2_test_enter_scratch(void **state);
/* Goes back, and deletes the folder. */
int p2_test_leave_scratch(void **state);

/* Makes the folders above it too. */
void p2_test_write(const char *path, const char *contents);
/* Valid until the next call. */
const char *p2_test_read(const char *path);

#endif
