/* Reads what can be known beforehand of events, probes and expectations, and keeps each with the
 * scope in which the rest will be evaluated. */
#ifndef P2_SCENE_EVALUATION_CLOSURES_H
#define P2_SCENE_EVALUATION_CLOSURES_H

#include "scene/evaluation/loops.h"

/* Visitors for `events`, `probes`, and `expect` or `require`, which add to the instance's lists. */
p2_visitor p2_make_event, p2_make_probe, p2_make_expectation;

/* For the present entry of a list that has `count` already. NULL after an error. */
p2_closure *p2_close_over(p2_evaluator *self, const p2_iteration *iteration, size_t count);
/* An event with a closure for an entry, whose values are 0. That of a spawned inclusion owns its
 * memory, with a copy of the inclusion. NULL without memory. */
p2_event *p2_new_event(p2_evaluator *self, const p2_value *entry, const p2_inclusion *inclusion);
/* Does nothing to an initial event. */
void p2_free_event(p2_event *event);
/* Gives a spawned event a new list of owners, all zeroed. NULL without memory. */
p2_owners *p2_start_owners(p2_closure *closure, size_t body_count);
/* The list is freed with the last event that has a share in it. */
void p2_share_owners(p2_closure *closure, p2_owners *owners);

p2_closure_code p2_code_of(const p2_value *entry);

static inline void p2_enter_closure(p2_evaluator *self, const p2_closure *closure) {
    self->firing.closure = closure;
    self->scope =
        (p2_scope){closure->inclusion, closure->lets.visible > 0 ? &closure->lets : &closure->loops,
                   closure->key};
}

bool p2_has_late_lets(const p2_closure *closure);
/* Evaluates the late names of its `let` that `when` reads, or those that it does not. */
void p2_evaluate_late_lets(p2_evaluator *self, const p2_closure *closure, bool feeding_when);

/* NaN makes them unknown for a dry run, and 0 is their value before the first firing. */
void p2_set_late_lets(const p2_closure *closure, double value);

#endif
