libphys2d_a_SOURCES += lib/sim/run.h
