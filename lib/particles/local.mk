libphys2d_a_SOURCES += \
	lib/model/particles.h \
	lib/particles/archive.c \
	lib/particles/barriers.c \
	lib/particles/barriers.h \
	lib/particles/bonds.c \
	lib/particles/bonds.h \
	lib/particles/cells.h \
	lib/particles/collision.c \
	lib/particles/collision.h \
	lib/particles/coupling.c \
	lib/particles/coupling.h \
	lib/particles/diagonals.h \
	lib/particles/emitters.c \
	lib/particles/emitters.h \
	lib/particles/fill.c \
	lib/particles/fill.h \
	lib/particles/frame.c \
	lib/particles/group_motion.c \
	lib/particles/group_motion.h \
	lib/particles/groups.c \
	lib/particles/groups.h \
	lib/particles/kernels.h \
	lib/particles/measures.c \
	lib/particles/mesh.c \
	lib/particles/mesh.h \
	lib/particles/nearby_parts.c \
	lib/particles/nearby_parts.h \
	lib/particles/particles.h \
	lib/particles/pipeline.c \
	lib/particles/pipeline.h \
	lib/particles/removal.c \
	lib/particles/removal.h \
	lib/particles/rigid_groups.c \
	lib/particles/rigid_groups.h \
	lib/particles/schedule.c \
	lib/particles/schedule.h \
	lib/particles/sort.c \
	lib/particles/sort.h \
	lib/particles/state.h \
	lib/particles/step.c \
	lib/particles/store.c \
	lib/particles/store.h \
	lib/particles/substep.c \
	lib/particles/substep.h \
	lib/particles/surroundings.c \
	lib/particles/surroundings.h \
	lib/particles/systems.c

kernel_sources += \
	lib/particles/bond_kernel.c \
	lib/particles/depth_kernel.c \
	lib/particles/force_kernel.c \
	lib/particles/neighbor_kernel.c \
	lib/particles/obstacle_kernel.c
