check_PROGRAMS += tests/geometry/test_geometry
TESTS += tests/geometry/test_geometry
tests_geometry_test_geometry_LDADD = $(TEST_LDADD)
tests_geometry_test_geometry_SOURCES = \
	tests/geometry/helpers.h \
	tests/geometry/main.c \
	tests/geometry/test_convex.c \
	tests/geometry/test_decompose.c \
	tests/geometry/test_mass.c \
	tests/geometry/test_shape.c \
	tests/geometry/test_tree.c
