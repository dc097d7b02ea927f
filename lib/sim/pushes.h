/* The actions that push things: forces, impulses and explosions. */
#ifndef P2_SIM_PUSHES_H
#define P2_SIM_PUSHES_H

#include "scene/host.h"
#include "sim/stage.h"

void p2_stage_push(p2_stage *stage, const p2_push *push);
/* Pushes each solid fixture of a dynamic body. False when memory runs out. */
bool p2_stage_explode(p2_stage *stage, const p2_explosion *explosion);

#endif
