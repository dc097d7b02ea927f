libphys2d_a_SOURCES += \
	lib/geometry/convex.c \
	lib/geometry/convex.h \
	lib/geometry/decompose.c \
	lib/geometry/decompose.h \
	lib/geometry/interval.h \
	lib/geometry/mass.c \
	lib/geometry/offset.h \
	lib/geometry/outline.c \
	lib/geometry/outline.h \
	lib/geometry/overlap_count.c \
	lib/geometry/overlap_count.h \
	lib/geometry/predicates.c \
	lib/geometry/predicates.h \
	lib/geometry/ray_kernels.h \
	lib/geometry/reshape.c \
	lib/geometry/scan.c \
	lib/geometry/scan.h \
	lib/geometry/shape.c \
	lib/geometry/shape.h \
	lib/geometry/split.c \
	lib/geometry/tree.c \
	lib/geometry/tree.h \
	lib/geometry/triangulate.c \
	lib/geometry/triangulate.h

kernel_sources += lib/geometry/ray_kernels.c
