#include "sim/fields.h"

#include "rigid/exact.h"
#include "rigid/exact_fields.h"
#include "scene/runtime.h"

#include <inttypes.h>
#include <math.h>

/* A body's place among those that fields read, which it may now join. P2_NONE without memory. */
static int32_t place_of(p2_fields *fields, int32_t id) {
    while (fields->places.count <= (size_t)id) {
        if (!p2_array_push(&fields->places, 0)) {
            return P2_NONE;
        }
    }
    size_t place = (size_t)fields->places.items[id];
    if (place < fields->bodies.count && fields->bodies.items[place].id == id) {
        return (int32_t)place;
    }
    p2_body_state state = p2_body_get_state(fields->space->world, id);
    bool is_exact = p2_space_is_precise(fields->space);
    p2_mass mass =
        is_exact ? p2_body_get_exact_mass(fields->space->world, id)
                 : (p2_mass){state.mass, state.local_center.x, state.local_center.y, state.inertia};
    p2_field_reading reading = {.local_center = {mass.center_x, mass.center_y},
                                .is_exact = is_exact,
                                .active = state.active,
                                .dynamic = state.type == P2_BODY_DYNAMIC};
    reading.values[P2_BODY_SERIAL] = (double)state.serial;
    reading.values[P2_BODY_MASS] = mass.mass;
    reading.values[P2_BODY_INERTIA] = mass.inertia;
    fields->places.items[id] = (int32_t)fields->bodies.count;
    return p2_array_push(&fields->readings, reading) &&
                   p2_array_push(&fields->bodies, (p2_field_body){.id = id})
               ? fields->places.items[id]
               : P2_NONE;
}

static bool list_handles(p2_fields *fields, p2_object_kind kind, const p2_reference *reference) {
    p2_lookup *lookup = &fields->space->lookup;
    p2_target target = p2_lookup_target(lookup, kind, reference);
    fields->handles.count = 0;
    return p2_target_list(lookup, &target, &fields->handles);
}

/* Inactive bodies take no part, and only a pair has use for one that cannot be pushed. */
static bool list_side(p2_fields *fields, const p2_force_field *field, int side,
                      p2_field_members *members) {
    if (!list_handles(fields, P2_OBJECT_BODY, &field->targets[side])) {
        return false;
    }
    for (size_t i = 0; i < fields->handles.count; i++) {
        p2_handle body = fields->handles.items[i];
        int32_t place = place_of(fields, body.id);
        if (place == P2_NONE) {
            return false;
        }
        const p2_field_reading *reading = &fields->readings.items[place];
        if (reading->active && (reading->dynamic || field->between)) {
            fields->bodies.items[place].pushed = reading->dynamic;
            p2_field_member member = {
                .serial = body.serial, .place = place, .pushed = reading->dynamic};
            if (!p2_array_push(members, member)) {
                return false;
            }
        }
    }
    return true;
}

/* Both lists are in order of creation. */
static void mark_shared_members(p2_field_members *first, p2_field_members *second) {
    for (size_t i = 0, k = 0; i < first->count && k < second->count;) {
        p2_field_member *a = &first->items[i];
        p2_field_member *b = &second->items[k];
        a->on_both_sides = b->on_both_sides = a->serial == b->serial;
        i += a->serial <= b->serial;
        k += b->serial <= a->serial;
    }
}

static bool list_groups(p2_fields *fields, const p2_force_field *field, p2_byte_array *matched) {
    size_t count = (size_t)p2_particles_group_count(fields->space->particles);
    if (!list_handles(fields, P2_OBJECT_GROUP, &field->targets[0]) ||
        !p2_array_resize(matched, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        matched->items[i] = false;
    }
    for (size_t i = 0; i < fields->handles.count; i++) {
        matched->items[fields->handles.items[i].id] = true;
    }
    matched->count = fields->handles.count > 0 ? count : 0;
    return true;
}

static bool hold_value(p2_fields *fields, const p2_force_field *field, const p2_field_input *input,
                       p2_field_state *state) {
    const p2_field_members *members = &state->sides[input->role == P2_ROLE_SECOND];
    p2_moment moment = {.frame = fields->frame};
    bool ok = true;
    for (size_t i = 0; ok && i < (input->role == P2_NONE ? 1 : members->count); i++) {
        if (input->role != P2_NONE) {
            moment.bodies[input->role] = (p2_matched_body){
                fields->bodies.items[members->items[i].place].id, members->items[i].serial};
        }
        ok = p2_array_push(&state->held,
                           p2_field_read_held(fields->space->instance, field, input, &moment));
    }
    return ok;
}

static bool add_joint(p2_fields *fields, int32_t id, p2_field_state *state) {
    p2_field_joint joint = p2_field_joint_of(p2_joint_get_def(fields->space->world, id));
    if (joint.coordinate == P2_COORDINATE_IS_SLIP) {
        p2_joint_state now = p2_joint_get_state(fields->space->world, id);
        joint.position = now.position;
        joint.speed = now.speed;
    }
    for (int end = 0; end < 2; end++) {
        if (joint.bodies[end] != P2_NONE) {
            joint.bodies[end] = place_of(fields, joint.bodies[end]);
            if (joint.bodies[end] == P2_NONE) {
                return false;
            }
        }
    }
    return p2_array_push(&state->joints, joint);
}

static bool find_inputs(p2_fields *fields, const p2_force_field *field, p2_field_state *state) {
    bool ok = p2_array_resize(&state->sources, field->input_count);
    for (size_t i = 0; ok && i < field->input_count; i++) {
        const p2_field_input *input = &field->inputs[i];
        int32_t *source = &state->sources.items[i];
        if (input->kind == P2_FIELD_READS_HELD) {
            *source = (int32_t)state->held.count;
            ok = hold_value(fields, field, input, state);
        } else if (input->kind == P2_FIELD_READS_BODY && input->role == P2_NONE) {
            int32_t id = p2_lookup_name(&fields->space->lookup, P2_OBJECT_BODY, &input->object);
            *source = id == P2_NONE ? P2_NONE : place_of(fields, id);
            ok = id == P2_NONE || *source != P2_NONE;
        } else if (input->kind == P2_FIELD_READS_JOINT) {
            int32_t id = p2_lookup_name(&fields->space->lookup, P2_OBJECT_JOINT, &input->object);
            *source = id == P2_NONE ? P2_NONE : (int32_t)state->joints.count;
            ok = id == P2_NONE || add_joint(fields, id, state);
        }
    }
    return ok;
}

static bool prepare_field(p2_fields *fields, const p2_force_field *field, p2_field_state *state) {
    state->sides[0].count = state->sides[1].count = state->groups.count = state->held.count = 0;
    state->joints.count = 0;
    if (fields->frame < field->from || fields->frame > field->until) {
        return true;
    }
    if ((field->on_bodies && !list_side(fields, field, 0, &state->sides[0])) ||
        (field->between && !list_side(fields, field, 1, &state->sides[1])) ||
        (field->on_particles && !list_groups(fields, field, &state->groups))) {
        return false;
    }
    mark_shared_members(&state->sides[0], &state->sides[1]);
    return p2_array_reserve(&fields->registers, field->formula.count) &&
           find_inputs(fields, field, state);
}

bool p2_fields_prepare(p2_fields *fields, p2_space *space) {
    const p2_instance *instance = space->instance;
    bool on_particles = false;
    double range = INFINITY;
    fields->space = space;
    fields->frame = space->frame;
    fields->bodies.count = fields->readings.count = 0;
    for (size_t i = 0; i < instance->fields.count; i++) {
        if ((i == fields->states.count && !p2_array_push(&fields->states, (p2_field_state){0})) ||
            !prepare_field(fields, &instance->fields.items[i], &fields->states.items[i])) {
            space->out_of_memory = true;
            return false;
        }
        on_particles |= fields->states.items[i].groups.count > 0;
        if (fields->states.items[i].sides[1].count > 0) {
            range = fmin(range, instance->fields.items[i].within);
        }
    }
    if (p2_space_is_precise(space)) {
        p2_exact_set_field_range(space->world, range);
    }
    p2_world_set_fields(space->world, &(p2_field_source){fields->bodies.items, fields->bodies.count,
                                                         p2_push_field_bodies, fields});
    p2_particles_set_field(space->particles, on_particles ? p2_accelerate_field_particles : NULL,
                           fields);
    return !p2_space_lacks_memory(space);
}

bool p2_fields_check(const p2_fields *fields, bool *nonfinite) {
    const p2_field_fault *fault = &fields->fault;
    if (fault->happened) {
        *nonfinite = !fault->is_missing;
        p2_scene_report(fields->space->instance->scene, fields->space->diagnostics,
                        P2_SEVERITY_ERROR, fault->place, "at frame %" PRId64 ", %s", fields->frame,
                        fault->error.message);
    }
    return !fault->happened;
}

void p2_fields_free(p2_fields *fields) {
    for (size_t i = 0; i < fields->states.count; i++) {
        p2_field_state *state = &fields->states.items[i];
        p2_array_free(&state->sides[0]);
        p2_array_free(&state->sides[1]);
        p2_array_free(&state->groups);
        p2_array_free(&state->sources);
        p2_array_free(&state->held);
        p2_array_free(&state->joints);
        p2_near_pairs_free(&state->near);
    }
    p2_array_free(&fields->states);
    p2_array_free(&fields->bodies);
    p2_array_free(&fields->readings);
    p2_array_free(&fields->places);
    p2_array_free(&fields->handles);
    p2_array_free(&fields->registers);
}
