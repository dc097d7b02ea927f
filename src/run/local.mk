bin_PROGRAMS += phys2d-run
dist_man_MANS += man/phys2d-run.1
phys2d_run_LDADD = $(CLI_LDADD)
phys2d_run_SOURCES = \
	src/run/arguments.c src/run/arguments.h \
	src/run/destinations.c src/run/destinations.h \
	src/run/main.c \
	src/run/summary.c src/run/summary.h
