libphys2d_a_SOURCES += lib/model/particles.h lib/particles/particles.h
