#include "scene/evaluation/actions.h"

#include "base/hash.h"
#include "scene/evaluation/bodies.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/fixtures.h"
#include "scene/evaluation/inclusions.h"
#include "scene/evaluation/joints.h"
#include "scene/evaluation/particles.h"
#include "scene/evaluation/size_estimate.h"
#include "scene/evaluation/typed_values.h"

/* ---- Spawning ---- */

static void spawn_groups(p2_evaluator *self, const p2_value *action, double *memory) {
    const p2_value *groups = p2_value_get(action, P2_KEY_GROUPS);
    const p2_value *given = p2_value_get(action, P2_KEY_SYSTEM);
    size_t count = self->instance->systems.count;
    int32_t system = given ? (int32_t)p2_read_whole(self, given, P2_NONE) : 0;
    if (!groups && !given) {
        return;
    }
    if (count == 0 && !self->report.lost_names) {
        p2_reject(self, (groups ? groups : given)->key_place,
                  "spawning particles needs a system under 'particles'");
    } else if (!given && count > 1) {
        p2_reject(self, groups->key_place,
                  "there are %zu particle systems, so this spawn needs 'system'", count);
    } else if (given && system >= (int32_t)count && count > 0) {
        p2_reject(self, given->place, "there is no particle system %d; the last is %zu", system,
                  count - 1);
    }
    system = system < (int32_t)count ? system : P2_NONE;
    p2_for_each_remembering(self, groups, p2_list_memory(action, groups, memory), p2_make_group,
                            &system);
}

/* An event with no end of its own lasts as long as the bodies of its spawn. */
static void link_to_new_bodies(p2_evaluator *self, size_t first_event) {
    size_t count = self->firing.new_bodies.count;
    p2_owners *owners = NULL;
    for (size_t i = first_event; count > 0 && i < self->instance->events.count; i++) {
        const p2_event *event = self->instance->events.items[i];
        if (event->schedule.until != INT64_MAX) {
            continue;
        }
        if (owners) {
            p2_share_owners(event->closure, owners);
            continue;
        }
        owners = p2_start_owners(event->closure, count);
        if (!p2_allocated(self, owners)) {
            return;
        }
        memcpy(owners->bodies, self->firing.new_bodies.items, count * sizeof owners->bodies[0]);
    }
}

static void spawn_events(p2_evaluator *self, size_t first_inclusion) {
    p2_instance *instance = self->instance;
    p2_scope outside = self->scope;
    size_t first = instance->events.count;
    for (size_t i = first_inclusion; i < self->inclusions.count; i++) {
        p2_enter_inclusion(self, self->inclusions.items[i]);
        p2_for_each(self, p2_top_level(self, P2_KEY_EVENTS), p2_make_event, NULL);
    }
    self->scope = outside;
    self->inclusions.count = first_inclusion;
    if (self->phase != P2_DRY_RUN) {
        link_to_new_bodies(self, first);
        return;
    }
    for (size_t i = first; i < instance->events.count; i++) {
        p2_dry_run(self, instance->events.items[i]->closure, p2_fire);
        p2_free_event(instance->events.items[i]);
    }
    instance->events.count = first;
}

static bool spawn(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                  p2_command *command) {
    (void)command; /* each new object gets one of its own */
    const p2_inclusion *outer_spawner = self->firing.spawner;
    self->firing.spawner = self->scope.inclusion;
    self->firing.new_bodies.count = 0;
    /* Now the values of `let` are known, which a dry run's size estimate had to do without. */
    if (self->phase == P2_DRY_RUN || !(action->marks & P2_HAS_LOOPS) ||
        p2_check_size(self, action)) {
        size_t first_inclusion = self->inclusions.count;
        const p2_value *fixtures = p2_value_get(action, P2_KEY_FIXTURES);
        p2_place_objects(self, action, iteration->memory);
        p2_for_each_remembering(self, fixtures, p2_list_memory(action, fixtures, iteration->memory),
                                p2_make_spawned_fixture, NULL);
        spawn_groups(self, action, iteration->memory);
        spawn_events(self, first_inclusion);
    }
    self->firing.spawner = outer_spawner;
    return false;
}

/* ---- From an action to its command ---- */

static bool read_push(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                      p2_command *command) {
    (void)iteration;
    const p2_value *point = p2_value_get(action, P2_KEY_POINT);
    const p2_value *local_point = p2_value_get(action, P2_KEY_LOCAL_POINT);
    const p2_value *linear = p2_value_get(action, P2_KEY_LINEAR);
    const p2_value *angular = p2_value_get(action, P2_KEY_ANGULAR);
    if (!linear && !angular) {
        p2_reject(self, action->key_place, "%s needs %s", action->field->name,
                  command->type == P2_COMMAND_APPLY_IMPULSE ? "'impulse' or 'angular'"
                                                            : "'force' or 'torque'");
    }
    p2_push *push = &command->push;
    push->linear =
        p2_rotate_point(&self->scope.inclusion->world, p2_read_point(self, linear, (p2_point){0}));
    push->angular = p2_read_number(self, angular, 0);
    push->has_point = point || local_point;
    if (local_point) {
        p2_scene_placement body = p2_body_frame(self, command->object.id);
        push->point = p2_place_point(&body, p2_read_point(self, local_point, (p2_point){0}));
    } else if (point) {
        push->point = p2_read_world_point(self, point);
    }
    return true;
}

/* For the actions whose keys are not simply stored in the command. */
static p2_action_reader *const readers[P2_COMMAND_TYPE_COUNT] = {
    [P2_COMMAND_APPLY_FORCE] = read_push,       [P2_COMMAND_APPLY_IMPULSE] = read_push,
    [P2_COMMAND_SET_BODY] = p2_read_set_body,   [P2_COMMAND_SET_FIXTURE] = p2_read_set_fixture,
    [P2_COMMAND_SET_JOINT] = p2_read_set_joint, [P2_COMMAND_SPAWN] = spawn};

void p2_start_command(const p2_evaluator *self, const p2_value *action, p2_object_kind kind,
                      p2_command *command) {
    *command =
        (p2_command){.type = (p2_command_type)action->field->section->command,
                     .object = {.kind = kind},
                     .explosion.position = p2_round_point(self->scope.inclusion->world.position)};
}

bool p2_reuses_command(const p2_value *action) {
    p2_action_reader *read = readers[action->field->section->command];
    return read == read_push || read == p2_read_set_joint;
}

static void finish_command(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                           int32_t id, p2_command *command) {
    p2_action_reader *read = readers[command->type];
    command->object.id = id;
    p2_arena_reset(&self->scratch);
    if (!read) {
        p2_store_mapping(self, action, P2_RECORD_COMMAND, command);
    }
    if (!read || read(self, iteration, action, command)) {
        p2_perform(self, action->key_place, command);
    }
}

static void act_on(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                   p2_object_kind kind, int32_t id) {
    p2_command command;
    p2_start_command(self, action, kind, &command);
    finish_command(self, iteration, action, id, &command);
}

/* Each object that a pattern matches gets draws of its own. */
static void act_on_matches(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                           p2_object_kind kind, const p2_meaning *pattern) {
    p2_int_array *targets = &self->stacks.targets;
    uint64_t salt = self->firing.salt;
    size_t first = targets->count;
    p2_list_meant(self, pattern);
    for (size_t i = first, end = targets->count; i < end && !p2_should_stop(self); i++) {
        int64_t serial = self->host->serial(self->world, kind, targets->items[i]);
        if (serial >= 0) {
            self->firing.salt = p2_hash_add(salt, (uint64_t)serial);
            act_on(self, iteration, action, kind, targets->items[i]);
        }
    }
    targets->count = first;
    self->firing.salt = salt;
}

const p2_value *p2_target_of(const p2_value *action, p2_object_kind *kind) {
    /* `fixture` comes first, as the `body` of a set_fixture is only where it moves to. */
    static const struct {
        p2_key key;
        p2_object_kind kind;
    } targets[] = {{P2_KEY_FIXTURE, P2_OBJECT_FIXTURE},
                   {P2_KEY_BODY, P2_OBJECT_BODY},
                   {P2_KEY_JOINT, P2_OBJECT_JOINT},
                   {P2_KEY_GROUP, P2_OBJECT_GROUP}};
    const p2_value *name = NULL;
    for (size_t i = 0; !name && i < P2_COUNT_OF(targets); i++) {
        name = p2_value_get(action, targets[i].key);
        *kind = targets[i].kind;
    }
    return name;
}

static void act(p2_evaluator *self, p2_iteration *iteration, const p2_value *action) {
    p2_object_kind kind = P2_OBJECT_BODY;
    const p2_value *name = p2_target_of(action, &kind);
    p2_meaning meaning = p2_evaluate_reference(self, name, 1U << kind | P2_USE_PATTERN);
    int32_t id = meaning.reference.is_pattern ? P2_NONE : p2_find_meant(self, &meaning);
    if (meaning.reference.is_pattern && p2_takes_effect(self)) {
        act_on_matches(self, iteration, action, kind, &meaning);
    } else if (!name || id != P2_NONE || self->phase == P2_DRY_RUN) {
        act_on(self, iteration, action, kind, id);
    }
}

static void perform_action(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    const p2_value *entry = iteration->entry;
    p2_arena_reset(&self->scratch);
    for (size_t i = 0; i < entry->count; i++) {
        if (entry->items[i].kind == P2_VALUE_MAPPING) {
            act(self, iteration, &entry->items[i]);
        }
    }
}

static void perform_listed(p2_evaluator *self, p2_listed_action *listed) {
    if (listed->has_condition && !(fabs(p2_evaluate(self, &listed->condition)) > 0)) {
        return;
    }
    if (!listed->target) {
        p2_arena_reset(&self->scratch);
        act(self, NULL, &listed->action);
        return;
    }
    int32_t id = p2_find_tracked(self, listed->target);
    if (id != P2_NONE) {
        finish_command(self, NULL, &listed->action, id, &listed->command);
    }
}

static void perform_list(p2_evaluator *self, p2_listed_action *listed) {
    const p2_scope outside = self->scope;
    for (; listed && !p2_should_stop(self); listed = listed->next) {
        if (listed->iteration_count == 0 ||
            p2_count_iterations(self, listed->loop.bindings->key_place, listed->iteration_count)) {
            self->scope = listed->scope;
            perform_listed(self, listed);
            self->scope = outside;
        }
    }
}

bool p2_fire(p2_evaluator *self, const p2_closure *closure) {
    const p2_closure_code *code = &closure->code;
    p2_evaluate_late_lets(self, closure, true);
    if (code->subject && p2_evaluate(self, code->subject) == 0) {
        return false;
    }
    p2_evaluate_late_lets(self, closure, false);
    if (code->listed) {
        perform_list(self, code->listed);
        return true;
    }
    if (self->phase == P2_DRY_RUN && (closure->entry->marks & P2_HAS_LOOPS) &&
        !p2_check_size(self, closure->entry)) {
        return false;
    }
    double *memory = self->phase == P2_RUNNING ? closure->memory : NULL;
    p2_for_each_remembering(self, code->actions, memory, perform_action, NULL);
    return true;
}

void p2_dry_run(p2_evaluator *self, const p2_closure *closure,
                bool (*perform)(p2_evaluator *self, const p2_closure *closure)) {
    const p2_closure *outer = self->firing.closure;
    p2_scope outside = self->scope;
    if (!p2_should_stop(self)) {
        p2_enter_closure(self, closure);
        p2_set_late_lets(closure, NAN);
        perform(self, closure);
        p2_set_late_lets(closure, 0);
    }
    self->firing.closure = outer;
    self->scope = outside;
}
