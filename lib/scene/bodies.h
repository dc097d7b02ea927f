/* Reads bodies and fixtures, and hands them to the host. */
#ifndef P2_SCENE_BODIES_H
#define P2_SCENE_BODIES_H

#include "scene/turns.h"

/* Visitors for `bodies`, and for the `fixtures` of a spawn. */
p2_visitor p2_make_body, p2_make_spawned_fixture;

/* `set_body` and `set_fixture`. In a rehearsal the id may be P2_NONE. */
void p2_change_body(p2_evaluator *self, p2_turn *turn, const p2_value *action, int32_t id);
void p2_change_fixture(p2_evaluator *self, const p2_value *action, int32_t id);

#endif
