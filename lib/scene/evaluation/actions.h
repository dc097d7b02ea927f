/* Fires events, for real or in a dry run. */
#ifndef P2_SCENE_EVALUATION_ACTIONS_H
#define P2_SCENE_EVALUATION_ACTIONS_H

#include "scene/evaluation/references.h"

/* One iteration of one entry of a specialised event's `do`. */
typedef struct p2_listed_action {
    struct p2_listed_action *next;
    p2_scope scope;
    p2_locals loop;
    double index;
    int iteration_count; /* of its loop, if this is the first iteration; otherwise 0 */
    bool has_condition;
    p2_value condition, action;
    p2_tracked_name *target; /* NULL unless `command` is ready for it */
    p2_command command;
} p2_listed_action;

/* The name of what an action acts on, and its kind. NULL if that is the world. */
const p2_value *p2_target_of(const p2_value *action, p2_object_kind *kind);
/* A command that lacks its object's id and the action's values. */
void p2_start_command(const p2_evaluator *self, const p2_value *action, p2_object_kind kind,
                      p2_command *command);
/* Whether each firing can reuse the last one's command, rather than start from a zeroed one. */
bool p2_reuses_command(const p2_value *action);

/* In its closure's scope: if its `when` holds, runs its actions and returns true. */
bool p2_fire(p2_evaluator *self, const p2_closure *closure);

/* Runs `perform` in a closure's scope with the late names of its `let` unknown. */
void p2_dry_run(p2_evaluator *self, const p2_closure *closure,
                bool (*perform)(p2_evaluator *self, const p2_closure *closure));

#endif
