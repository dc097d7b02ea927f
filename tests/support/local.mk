check_LIBRARIES = libtesting.a
libtesting_a_SOURCES = \
	tests/support/failing_allocator.c tests/support/failing_allocator.h \
	tests/support/testing.c tests/support/testing.h

FAILING_ALLOCATOR_FLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc \
	-Wl,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=strdup

EXTRA_DIST += tests/support/musl_fortify.c
libtesting_a_SOURCES += tests/support/scratch_folder.c tests/support/scratch_folder.h
