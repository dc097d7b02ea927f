check_PROGRAMS += tests/render/test_render
TESTS += tests/render/test_render
tests_render_test_render_LDADD = $(TEST_LDADD)
tests_render_test_render_SOURCES = tests/render/test_render.c
