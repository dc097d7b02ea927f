bin_PROGRAMS += phys2d-diff
phys2d_diff_SOURCES = src/diff/main.c
phys2d_diff_LDADD = $(CLI_LDADD)
dist_man_MANS += man/phys2d-diff.1
