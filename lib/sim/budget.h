/* The energy budget of a space: first energy + work = present energy + what was lost. The engines
 * count the work of their steps, and this counts that of actions. */
#ifndef P2_SIM_BUDGET_H
#define P2_SIM_BUDGET_H

#include "sim/space.h"

/* Kinetic, potential and elastic. */
double p2_space_energy(p2_space *space);

/* Counts from the present state. */
void p2_budget_start(p2_space *space);
/* Before each action. The energy that actions add is work. */
void p2_budget_before_action(p2_space *space);
/* After the last action, and before a step. */
void p2_budget_settle(p2_space *space);

/* Without `overlap` and `joint_gap`. Work and loss need P2_ACCOUNT_WORK. */
p2_log_budget p2_budget_row(p2_space *space);

#endif
