libphys2d_a_SOURCES += \
	lib/sweep/axis.c lib/sweep/axis.h \
	lib/sweep/cases.c lib/sweep/cases.h \
	lib/sweep/folder.c lib/sweep/folder.h \
	lib/sweep/journal.c lib/sweep/journal.h \
	lib/sweep/ledger.c lib/sweep/ledger.h \
	lib/sweep/manifest.c lib/sweep/manifest.h \
	lib/sweep/merge.c \
	lib/sweep/messages.c lib/sweep/messages.h \
	lib/sweep/options_text.c lib/sweep/options_text.h \
	lib/sweep/params.c lib/sweep/params.h \
	lib/sweep/plan.c lib/sweep/plan.h \
	lib/sweep/run_files.c lib/sweep/run_files.h \
	lib/sweep/runs.c lib/sweep/runs.h \
	lib/sweep/shard.h \
	lib/sweep/sweep.c lib/sweep/sweep.h \
	lib/sweep/worker.c lib/sweep/worker.h
