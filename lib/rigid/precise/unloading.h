/* From a system that has been through its frame to results, which wait until all islands have
 * theirs. */
#ifndef P2_RIGID_PRECISE_UNLOADING_H
#define P2_RIGID_PRECISE_UNLOADING_H

#include "rigid/precise/store.h"

/* The members are those that it was loaded from. `*strayed` is set if a body went past its
 * allowance, which is then raised. False without memory. */
bool p2_unload_system(p2_world *world, const p2_system_member *members, size_t count,
                      p2_provenance from, bool *strayed);

#endif
