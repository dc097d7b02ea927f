libphys2d_a_SOURCES += \
	lib/particles/archive.c \
	lib/particles/cells.h \
	lib/particles/chunks.c \
	lib/particles/chunks.h \
	lib/particles/collision.c \
	lib/particles/continuum/continuum.h \
	lib/particles/continuum/lattice.c \
	lib/particles/continuum/model.c \
	lib/particles/continuum/reactions.c \
	lib/particles/continuum/time_step.c \
	lib/particles/continuum/walls.c \
	lib/particles/diagonals.h \
	lib/particles/foreign_pushes.h \
	lib/particles/emitters.c \
	lib/particles/emitters.h \
	lib/particles/field.c \
	lib/particles/field.h \
	lib/particles/fill.c \
	lib/particles/fill.h \
	lib/particles/frame.c \
	lib/particles/group_motion.c \
	lib/particles/group_motion.h \
	lib/particles/groups.c \
	lib/particles/groups.h \
	lib/particles/liquidfun/barriers.c \
	lib/particles/liquidfun/bonds.c \
	lib/particles/liquidfun/coloring.c \
	lib/particles/liquidfun/coupling.c \
	lib/particles/liquidfun/liquidfun.h \
	lib/particles/liquidfun/mesh.c \
	lib/particles/liquidfun/mesh.h \
	lib/particles/liquidfun/model.c \
	lib/particles/liquidfun/rigid_groups.c \
	lib/particles/measures.c \
	lib/particles/nearby_parts.c \
	lib/particles/nearby_parts.h \
	lib/particles/particles.h \
	lib/particles/passes.h \
	lib/particles/pipeline.c \
	lib/particles/pipeline.h \
	lib/particles/readouts.c \
	lib/particles/readouts.h \
	lib/particles/removal.c \
	lib/particles/signs.c \
	lib/particles/sort.c \
	lib/particles/speed_limit.h \
	lib/particles/state.h \
	lib/particles/step.c \
	lib/particles/store.c \
	lib/particles/store.h \
	lib/particles/surroundings.c \
	lib/particles/surroundings.h \
	lib/particles/systems.c \
	lib/particles/systems.h

kernel_sources += \
	lib/particles/continuum/elastic_kernel.c \
	lib/particles/liquidfun/bond_kernel.c \
	lib/particles/obstacle_kernel.c

wide_kernel_sources += \
	lib/particles/continuum/motion_kernel.c \
	lib/particles/continuum/shadow_kernel.c \
	lib/particles/continuum/stress_kernel.c \
	lib/particles/liquidfun/force_kernel.c \
	lib/particles/liquidfun/weight_kernel.c \
	lib/particles/neighbor_kernel.c
