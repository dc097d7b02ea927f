#include "rigid/precise/unloading.h"

enum {
    ROUGH_FRAMES = 60
};

/* A body is at rest below this share of `creep`, so that putting it to sleep changes no more than
 * the tolerance does. Time-stepping leaves a pile trembling, and has these two speeds in m/s; below
 * the second, a body must wait three times as long. */
static const double RESTING_SHARE = 1e-3;
static const double STILL_SPEED = 0.005;
static const double CALM_SPEED = 0.05;

/* ---- Bodies ---- */

static double outline_speed(const p2_system_body *body, p2_triple velocity) {
    return p2_linear_size(velocity) + fabs(velocity.angle) * body->extent;
}

/* A field may change at any moment, and a motor or a kinematic body may be very slow. */
static bool is_driven(const p2_multibody *system) {
    bool driven = false;
    for (size_t i = system->dynamic_count; i < system->bodies.count; i++) {
        driven |= outline_speed(&system->bodies.items[i], system->bodies.items[i].now.velocity) > 0;
    }
    P2_EACH_OF (system->rows, row) {
        driven |= row->speed != 0 && row->rate / row->speed > P2_STALLED_SHARE;
    }
    for (size_t i = 0; system->fields && i < system->fields->count; i++) {
        driven |= system->fields->bodies[i].pushed;
    }
    return driven;
}

static float restfulness_of(const p2_multibody *system, const p2_system_body *body) {
    p2_triple moved = p2_triple_add_scaled(body->now.position, -1, body->origin);
    double speed = p2_fmax(outline_speed(body, body->now.velocity),
                           outline_speed(body, moved) / system->dt / 4);
    if (!system->is_rough) {
        return speed <= RESTING_SHARE * system->creep ? 1 : 0;
    }
    return speed <= STILL_SPEED * system->meter  ? 1
           : speed <= CALM_SPEED * system->meter ? 1.0F / 3
                                                 : 0;
}

/* A pile strays in most frames. It may do so by less than it would take to pass through a part. */
static bool unload_bodies(p2_world *world, int32_t attempt) {
    const p2_multibody *system = &world->precise->system;
    bool driven = is_driven(system);
    bool was_rough = false;
    bool strayed = false;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        was_rough |= p2_exact_body_of(world, system->bodies.items[i].id)->rough_frames > 1;
    }
    for (size_t i = 0; i < system->dynamic_count; i++) {
        const p2_system_body *result = &system->bodies.items[i];
        const p2_body *record = p2_body_at(world, result->id);
        p2_awake_body *body = &world->precise->awake.items[result->id];
        int64_t left = p2_exact_body_of(world, result->id)->rough_frames - p2_ends_frame(world);
        body->next.state = result->now;
        body->next.step = system->is_rough ? 0 : system->step;
        body->next.needs_high_order = system->needs_high_order;
        body->next.rough_frames =
            was_rough ? (left > 1 ? left : 1) : (system->is_rough ? ROUGH_FRAMES : 0);
        body->attempt = attempt;
        body->work = 0;
        body->has_touched = result->has_touched;
        body->was_limited = result->was_limited;
        body->restfulness = driven ? 0 : restfulness_of(system, result);
        double excused = system->is_rough ? record->thickness / 4 : 0;
        if (result->travel > body->allowance + excused && record->part_count > 0) {
            body->allowance = 2 * result->travel;
            strayed = true;
        }
    }
    return strayed;
}

/* ---- Joints ---- */

static void start_joint(p2_world *world, int32_t id) {
    p2_exact_joint *joint = &world->precise->next_joints.items[id];
    *joint = world->precise->joints.items[id];
    if (world->accounts.division == 0) {
        joint->reaction = (p2_triple){0};
        memset(joint->loads, 0, sizeof joint->loads);
    }
}

static void unload_joint_row(p2_world *world, const p2_system_row *row) {
    const p2_multibody *system = &world->precise->system;
    p2_exact_joint *joint = &world->precise->next_joints.items[row->joint];
    int32_t last = system->bodies.items[row->bodies[row->end_count - 1]].id;
    if (last == p2_joint_at(world, row->joint)->def.body_b) {
        joint->reaction =
            p2_triple_add_scaled(joint->reaction, 1 / system->dt, row->total.reaction);
    }
    joint->loads[row->load] += row->side * row->total.impulse / system->dt;
    joint->constant = row->pitch > 0 ? row->side * row->rest : joint->constant;
}

/* ---- Pairs ---- */

static p2_vector turned_if(bool turns, p2_vector normal) {
    return p2_vector_add_scaled((p2_vector){0, 0}, turns ? -1 : 1, normal);
}

static bool unload_forces(p2_world *world, const p2_system_pair *pair, int64_t order,
                          p2_provenance from) {
    double dt = world->settings.dt;
    bool swapped = p2_body_at(world, p2_part_at(world, pair->parts[0])->body)->serial >
                   p2_body_at(world, p2_part_at(world, pair->parts[1])->body)->serial;
    bool ok = true;
    for (int end = 0; ok && end < 2; end++) {
        const p2_contact_tally *borne = &pair->borne[end];
        if (borne->impulse.x == 0 && borne->impulse.y == 0) {
            continue;
        }
        p2_found_record found = {from, {.order = order, .end = end}};
        for (int side = 0; side < 2; side++) {
            found.record.fixtures[side] = pair->fixtures[side != swapped];
            found.record.serials[side] = p2_fixture_serial(world, pair->fixtures[side != swapped]);
        }
        found.record.force =
            (p2_exact_force){borne->point, turned_if(swapped, borne->normal),
                             p2_vector_dot(borne->normal, borne->impulse) / dt,
                             p2_vector_cross(borne->normal, borne->impulse) / dt + 0.0, borne->gap};
        memcpy(found.record.held, borne->held, sizeof borne->held);
        ok = p2_array_push(&world->precise->found_records, found);
    }
    return ok;
}

static bool unload_pair(p2_world *world, const p2_system_pair *pair, int64_t order,
                        p2_provenance from) {
    p2_precise *precise = world->precise;
    bool ok = unload_forces(world, pair, order, from);
    for (int side = 0; ok && side < 2; side++) {
        int32_t body = p2_part_at(world, pair->parts[side])->body;
        int32_t other = p2_part_at(world, pair->parts[1 - side])->body;
        const p2_system_body *waker = &precise->system.bodies.items[pair->bodies[1 - side]];
        if (pair->role == P2_WAKING_PAIR && pair->touches && p2_is_dynamic_sleeper(world, body) &&
            (p2_body_is_free(world, other) || outline_speed(waker, waker->now.velocity) > 0)) {
            ok = p2_array_push(&precise->sleepers, body);
        }
        if (ok && pair->is_passing && pair->one_sided[side]) {
            p2_found_passage passage = {from, p2_key(other, (uint32_t)pair->parts[side])};
            ok = p2_array_push(&precise->passages, passage);
        }
    }
    return ok;
}

static bool unload_change(p2_world *world, const p2_touch_change *change, p2_provenance from) {
    p2_precise *precise = world->precise;
    const p2_system_pair *pair = &precise->system.pairs.items[change->pair];
    bool swapped = pair->fixtures[0] > pair->fixtures[1];
    p2_found_change found = {from,
                             {pair->fixtures[swapped], pair->fixtures[!swapped]},
                             precise->changes.count,
                             change->begins,
                             pair->role == P2_SENSOR_PAIR,
                             change->contact};
    found.contact.normal = turned_if(swapped, found.contact.normal);
    return p2_array_push(&precise->changes, found);
}

bool p2_unload_system(p2_world *world, const p2_system_member *members, size_t count,
                      p2_provenance from, bool *strayed) {
    p2_precise *precise = world->precise;
    const p2_multibody *system = &precise->system;
    *strayed |= unload_bodies(world, from.attempt);
    p2_awake_body *root = &precise->awake.items[from.island];
    root->attempt = from.attempt;
    root->member_count = count;
    root->work = system->work;
    size_t first_pair = count - system->pairs.count;
    for (size_t i = system->dynamic_count; i < first_pair; i++) {
        start_joint(world, members[i].ids[0]);
    }
    for (size_t i = 0; i < system->joint_row_count; i++) {
        unload_joint_row(world, &system->rows.items[i]);
    }
    bool ok = !system->failed;
    for (size_t i = 0; ok && i < system->pairs.count; i++) {
        ok = unload_pair(world, &system->pairs.items[i], members[first_pair + i].order, from);
    }
    for (size_t i = 0; ok && world->touches.reported && i < system->changes.count; i++) {
        ok = unload_change(world, &system->changes.items[i], from);
    }
    return ok;
}
