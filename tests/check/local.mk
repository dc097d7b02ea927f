check_PROGRAMS += tests/check/test_check
TESTS += tests/check/test_check
tests_check_test_check_SOURCES = tests/check/test_check.c $(check_modules)
tests_check_test_check_LDADD = libcli.a $(TEST_LDADD)
tests_check_test_check_LDFLAGS = $(FAILING_ALLOCATOR_FLAGS) -Wl,--wrap=p2_run_create,--wrap=p2_run_hash
