#include "sim/commands.h"

#include <assert.h>
#include <string.h>

#include "geometry/convex.h"
#include "rigid/exact.h"
#include "sim/budget.h"
#include "sim/lifecycle.h"

/* ---- Forces, impulses and explosions ---- */

typedef struct body_push {
    int32_t body;
    p2_push push;
} body_push;

static float moment_about(const p2_push *push, p2_vec2 center) {
    if (!push->has_point) {
        return (float)push->angular;
    }
    return (float)push->angular +
           p2_cross(p2_sub(p2_round_point(push->point), center), p2_round_point(push->linear));
}

static void push_group(p2_space *space, int32_t id, const p2_push *push, bool is_impulse) {
    p2_group_state state =
        push->has_point ? p2_group_get_state(space->particles, id) : (p2_group_state){0};
    float angular = moment_about(push, (p2_vec2){(float)state.x, (float)state.y});
    p2_space_note_edit(space);
    (is_impulse ? p2_group_apply_impulse : p2_group_apply_force)(
        space->particles, id, p2_round_point(push->linear), angular);
}

static void push_body(p2_space *space, int32_t id, const p2_push *push, bool is_impulse) {
    bool was_at_rest = p2_body_is_at_rest(space->world, id);
    if (p2_space_is_precise(space)) {
        p2_point center = p2_body_get_exact_motion(space->world, id).center;
        double moment = (push->point.x - center.x) * push->linear.y -
                        (push->point.y - center.y) * push->linear.x;
        p2_body_push_exactly(space->world, id, push->linear,
                             push->angular + (push->has_point ? moment : 0), is_impulse);
    } else {
        p2_vec2 center =
            push->has_point ? p2_body_get_state(space->world, id).center : (p2_vec2){0};
        (is_impulse ? p2_body_apply_impulse : p2_body_apply_force)(
            space->world, id, p2_round_point(push->linear), moment_about(push, center));
    }
    if (is_impulse || was_at_rest) {
        p2_space_note_edit(space);
    }
}

static bool apply_push(p2_space *space, p2_command *command, p2_error *error) {
    (void)error;
    (command->object.kind == P2_OBJECT_GROUP ? push_group : push_body)(
        space, command->object.id, &command->push, command->type == P2_COMMAND_APPLY_IMPULSE);
    return true;
}

/* How wide a shape looks along a unit direction. */
static float width_along(const p2_shape *shape, p2_vec2 direction) {
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        float reach = p2_dot(shape->vertices[i], direction);
        low = p2_min(low, reach);
        high = p2_max(high, reach);
    }
    return high - low + 2 * shape->radius;
}

static p2_gap nearest_gap(const p2_part_view *parts, size_t count, p2_vec2 point) {
    p2_gap nearest = p2_convex_point_gap(parts[0].convex, point);
    for (size_t i = 1; i < count; i++) {
        p2_gap gap = p2_convex_point_gap(parts[i].convex, point);
        if (gap.distance < nearest.distance) {
            nearest = gap;
        }
    }
    return nearest;
}

/* The push on one fixture, from those of its parts that are near. False if there is none. */
static bool blast_fixture(const p2_space *space, const p2_explosion *explosion,
                          const p2_part_view *parts, size_t count, p2_push *push) {
    p2_body_state body = p2_body_get_state(space->world, parts->body);
    p2_vec2 source = p2_to_local(body.frame, explosion->position);
    p2_gap gap = nearest_gap(parts, count, source);
    float beyond = gap.distance - explosion->radius;
    if (body.type != P2_BODY_DYNAMIC || parts->material->sensor ||
        (beyond > 0 && beyond >= explosion->falloff)) {
        return false;
    }
    const p2_shape *shape = &p2_fixture_get_def(space->world, parts->fixture)->shape;
    p2_vec2 point = gap.point_a;
    p2_vec2 direction = p2_negate(gap.normal);
    if (gap.distance < 0) {
        /* From inside, there is no nearest point to face: the blast goes through the centroid. */
        p2_mass mass = p2_shape_mass(shape, 1);
        point = (p2_vec2){(float)mass.center_x, (float)mass.center_y};
        p2_vec2 away = p2_sub(point, source);
        direction = p2_length(away) > 0 ? p2_normalize(away) : (p2_vec2){1, 0};
    }
    float share = beyond > 0 ? 1 - beyond / explosion->falloff : 1;
    float size = share * explosion->impulse_per_length * width_along(shape, p2_left(direction));
    *push = (p2_push){.linear =
                          p2_widen_point(p2_scale(size, p2_rotate(body.frame.rotation, direction))),
                      .has_point = true,
                      .point = p2_widen_point(p2_to_world(body.frame, point))};
    return true;
}

/* Pushes each solid fixture of a dynamic body. */
static bool explode(p2_space *space, p2_command *command, p2_error *error) {
    const p2_explosion *explosion = &command->explosion;
    p2_bounds source = {explosion->position, explosion->position};
    const p2_part_view_array *parts = &space->parts;
    bool ok = p2_world_find_parts(space->world,
                                  p2_bounds_widen(source, explosion->radius + explosion->falloff),
                                  &space->parts);
    /* A push invalidates the views of the parts, so all pushes are found first. */
    P2_ARRAY(body_push) pushes = {0};
    for (size_t start = 0, end = 0; ok && start < parts->count; start = end) {
        while (end < parts->count && parts->items[end].fixture == parts->items[start].fixture) {
            end++;
        }
        body_push push = {.body = parts->items[start].body};
        if (blast_fixture(space, explosion, &parts->items[start], end - start, &push.push)) {
            ok = p2_array_push(&pushes, push);
        }
    }
    for (size_t i = 0; ok && i < pushes.count; i++) {
        push_body(space, pushes.items[i].body, &pushes.items[i].push, true);
    }
    p2_array_free(&pushes);
    return ok || p2_space_fail_memory(space, error);
}

/* ---- Changes to objects and to the world ---- */

static bool edit_metadata(p2_space *space, const p2_object *object, const p2_metadata *metadata,
                          p2_error *error) {
    p2_space_note_edit(space);
    return p2_registry_edit(&space->registry, object->kind, object->id, metadata) ||
           p2_space_fail_memory(space, error);
}

static bool set_body(p2_space *space, p2_command *command, p2_error *error) {
    const p2_object *object = &command->object;
    p2_body_set_def(space->world, object->id, &object->body.def);
    return edit_metadata(space, object, &object->body.metadata, error) &&
           (p2_body_labels_set(&space->labels, object->id, &object->body, false) ||
            p2_space_fail_memory(space, error)) &&
           p2_space_check_mass(space, object->id, error);
}

static bool reset_mass(p2_space *space, p2_command *command, p2_error *error) {
    p2_scene_body *body = &command->object.body;
    *body = (p2_scene_body){.def = p2_body_get_def(space->world, command->object.id)};
    body->def.mass_data = (p2_mass_data){0};
    body->def.awake = true;
    return set_body(space, command, error);
}

static bool set_fixture(p2_space *space, p2_command *command, p2_error *error) {
    const p2_object *object = &command->object;
    return p2_space_set_fixture(space, object->id, object->owner, &object->fixture, error);
}

static bool set_joint(p2_space *space, p2_command *command, p2_error *error) {
    const p2_object *object = &command->object;
    p2_joint_set_def(space->world, object->id, &object->joint.def);
    return edit_metadata(space, object, &object->joint.metadata, error);
}

/* An action wakes what it affects, which the creation of a joint does not. */
static bool spawn_joint(p2_space *space, const p2_scene_joint *joint, p2_error *error) {
    if (!p2_space_add_joint(space, joint, error)) {
        return false;
    }
    if (joint->def.body_a != P2_NONE) {
        p2_body_wake(space->world, joint->def.body_a);
    }
    p2_body_wake(space->world, joint->def.body_b);
    return true;
}

static bool spawn(p2_space *space, p2_command *command, p2_error *error) {
    p2_object *object = &command->object;
    switch (object->kind) {
    case P2_OBJECT_BODY:
        return p2_space_add_body(space, &object->body, &object->id, error);
    case P2_OBJECT_FIXTURE:
        return p2_space_add_fixture(space, object->owner, &object->fixture, error);
    case P2_OBJECT_JOINT:
        return spawn_joint(space, &object->joint, error);
    default:
        return p2_space_add_group(space, &object->group, error);
    }
}

static bool destroy(p2_space *space, p2_command *command, p2_error *error) {
    return p2_space_destroy(space, command->object.kind, command->object.id, error);
}

static bool set_world(p2_space *space, p2_command *command, p2_error *error) {
    (void)error;
    p2_space_note_edit(space);
    p2_world_set_gravity(space->world, P2_EXACT_POINT(*command, gravity));
    return true;
}

static bool stop(p2_space *space, p2_command *command, p2_error *error) {
    free(space->stop_reason);
    space->stop_reason = strdup(command->reason && *command->reason ? command->reason : "stop");
    return space->stop_reason || p2_space_fail_memory(space, error);
}

bool p2_space_perform(p2_space *space, p2_command *command, p2_error *error) {
    static bool (*const functions[P2_COMMAND_TYPE_COUNT])(p2_space *, p2_command *, p2_error *) = {
        [P2_COMMAND_APPLY_FORCE] = apply_push,
        [P2_COMMAND_APPLY_IMPULSE] = apply_push,
        [P2_COMMAND_EXPLODE] = explode,
        [P2_COMMAND_SET_WORLD] = set_world,
        [P2_COMMAND_SET_BODY] = set_body,
        [P2_COMMAND_SET_FIXTURE] = set_fixture,
        [P2_COMMAND_SET_JOINT] = set_joint,
        [P2_COMMAND_RESET_MASS] = reset_mass,
        [P2_COMMAND_SPAWN] = spawn,
        [P2_COMMAND_DESTROY] = destroy,
        [P2_COMMAND_STOP] = stop};
    assert(command->type < P2_COMMAND_TYPE_COUNT && functions[command->type]);
    p2_budget_before_action(space);
    return functions[command->type](space, command, error);
}
