libphys2d_a_SOURCES += \
	lib/base/archive.c lib/base/archive.h \
	lib/base/array.c lib/base/array.h \
	lib/base/error.c lib/base/error.h \
	lib/base/hash.h \
	lib/base/lanes.h \
	lib/base/maths.h \
	lib/base/pool.h \
	lib/base/profile.c lib/base/profile.h \
	lib/base/simd.c lib/base/simd.h \
	lib/base/vec2.h
