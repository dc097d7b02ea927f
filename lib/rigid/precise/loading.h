/* From an island of the world to a system. */
#ifndef P2_RIGID_PRECISE_LOADING_H
#define P2_RIGID_PRECISE_LOADING_H

#include "rigid/precise/store.h"

/* Fills the engine's system, whose pairs are the last of the members. False without memory. */
bool p2_load_system(p2_world *world, const p2_system_member *members, size_t count);
void p2_free_system(p2_multibody *system);

#endif
