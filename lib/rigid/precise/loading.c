#include "rigid/precise/loading.h"

#include "base/search.h"
#include "rigid/joint_ends.h"
#include "rigid/parts.h"
#include "rigid/precise/joints.h"

/* The skin follows the tolerance, between these lengths in metres. */
static const double SKIN_IN_TOLERANCES = 1000;
static const double THINNEST_SKIN = 1e-9;
static const double THICKEST_SKIN = 1e-4;
/* What would take longer than this to cross the skin is at rest. */
static const double CREEP_SECONDS = 0.01;

/* ---- Bodies ---- */

static p2_body_drag drag_of(const p2_drag *drag, const p2_exact_body *body) {
    return (p2_body_drag){
        P2_EXACT(*drag, constant) * body->mass.mass,
        p2_vector_add_scaled(P2_EXACT_POINT(*drag, point), -1, p2_center_in(body)),
        P2_EXACT_POINT(*drag, axis), drag->duration == P2_UNTIL_TOUCH};
}

/* Infinite damping holds a body still. A liquid may have ballasted it; see p2_body_ballast. */
static void add_forces(const p2_world *world, p2_system_body *body) {
    const p2_body *record = p2_body_at(world, body->id);
    const p2_body_def *def = record->def;
    const p2_exact_body *exact = p2_exact_body_of(world, body->id);
    double lightness = world->has_ballast ? world->slots.solver.inverse_mass[record->slot].linear /
                                                (1 / record->mass)
                                          : 1;
    p2_triple moves = {!isinf(def->linear_damping), !isinf(def->linear_damping),
                       !isinf(def->angular_damping)};
    double damping = moves.x > 0 ? P2_EXACT(*def, linear_damping) : 0;
    p2_vector gravity = P2_EXACT_POINT(world->settings, gravity);
    p2_applied_load coupling = world->slots.load[record->slot];
    body->now.velocity = p2_triple_times(moves, body->now.velocity);
    body->inverse_mass =
        p2_triple_scale(lightness, p2_triple_times(moves, p2_exact_inverse_mass(world, body->id)));
    body->damping =
        (p2_triple){damping, damping, moves.angle > 0 ? P2_EXACT(*def, angular_damping) : 0};
    body->gravity = p2_triple_scale(moves.x * lightness * P2_EXACT(*def, gravity_scale),
                                    (p2_triple){gravity.x, gravity.y, 0});
    body->load = exact->load;
    body->coupling = (p2_triple){coupling.x, coupling.y, coupling.torque};
    if (def->drag.duration != P2_NEVER) {
        body->drag = drag_of(&def->drag, exact);
    }
}

static void add_body(p2_world *world, int32_t id) {
    p2_multibody *system = &world->precise->system;
    p2_system_body *body = &system->bodies.items[system->bodies.count];
    *body = (p2_system_body){.id = id, .extent = system->meter};
    system->frames.items[system->bodies.count++] = (p2_frame_of_body){.rotation.x = 1};
    if (id == P2_NONE) {
        return;
    }
    const p2_body *record = p2_body_at(world, id);
    body->now = p2_exact_body_of(world, id)->state;
    body->now.velocity = p2_body_is_awake(world, id) ? body->now.velocity : (p2_triple){0};
    body->origin = body->now.position;
    body->extent = p2_fmax(record->extent, world->step.slop);
    body->reach = record->reach;
    if (p2_body_is_free(world, id)) {
        add_forces(world, body);
    }
}

/* A body's place in the system, which it joins if need be. There is room. */
static int32_t place_of(p2_world *world, int32_t id) {
    p2_multibody *system = &world->precise->system;
    if (id == P2_NONE) {
        return (int32_t)system->dynamic_count;
    }
    int32_t *place = &world->precise->places.items[id];
    if (*place == P2_NONE) {
        *place = (int32_t)system->bodies.count;
        add_body(world, id);
    }
    return *place;
}

/* ---- Joints, pairs and fields ---- */

static bool load_joint(p2_world *world, int32_t id) {
    p2_multibody *system = &world->precise->system;
    int32_t bodies[P2_MAX_JOINT_ENDS];
    int count = p2_joint_bodies(world, &p2_joint_at(world, id)->def, bodies);
    for (int end = 0; end < count; end++) {
        bodies[end] = place_of(world, bodies[end]);
    }
    if (!p2_array_reserve(&system->rows, system->rows.count + P2_MOST_ROWS)) {
        return false;
    }
    system->rows.count += p2_make_joint_rows(world, id, bodies, place_of(world, P2_NONE),
                                             &system->rows.items[system->rows.count]);
    return true;
}

static double static_friction_of(const p2_material *material) {
    return p2_fmax(P2_EXACT(*material, static_friction), P2_EXACT(*material, friction));
}

static double geometric_mean(double a, double b) {
    return a == b ? a : sqrt(a * b);
}

static void mix_surfaces(p2_system_pair *pair, const p2_material *a, const p2_material *b) {
    pair->friction = geometric_mean(P2_EXACT(*a, friction), P2_EXACT(*b, friction));
    pair->static_friction = geometric_mean(static_friction_of(a), static_friction_of(b));
    pair->restitution = p2_fmax(P2_EXACT(*a, restitution), P2_EXACT(*b, restitution));
    pair->rolling_resistance =
        p2_fmax(P2_EXACT(*a, rolling_resistance), P2_EXACT(*b, rolling_resistance)) *
        p2_fmax(pair->hulls[0]->radius, pair->hulls[1]->radius);
    pair->tangent_speed = P2_EXACT(*a, tangent_speed) + P2_EXACT(*b, tangent_speed);
}

static bool record_precedes(const void *record, const void *order) {
    return ((const p2_contact_record *)record)->order < *(const int64_t *)order;
}

static void recall_forces(const p2_precise *precise, int64_t order, p2_system_pair *pair) {
    for (size_t i = p2_array_lower_bound(&precise->records, &order, record_precedes);
         i < precise->records.count && precise->records.items[i].order == order; i++) {
        const p2_contact_record *record = &precise->records.items[i];
        memcpy(pair->borne[record->end].held, record->held, sizeof record->held);
        pair->is_held = true;
    }
}

static bool key_precedes(const void *key, const void *wanted) {
    return *(const uint64_t *)key < *(const uint64_t *)wanted;
}

static bool has_passage(const p2_world *world, int32_t body, int32_t part) {
    uint64_t key = p2_key(body, (uint32_t)part);
    size_t place = p2_array_lower_bound(&world->passages, &key, key_precedes);
    return place < world->passages.count && world->passages.items[place] == key;
}

static bool load_pair(p2_world *world, const p2_system_member *member) {
    const p2_part *parts[] = {p2_part_at(world, member->ids[0]), p2_part_at(world, member->ids[1])};
    const p2_material *materials[] = {p2_part_material(world, parts[0]),
                                      p2_part_material(world, parts[1])};
    bool sleeps = p2_is_dynamic_sleeper(world, parts[0]->body) ||
                  p2_is_dynamic_sleeper(world, parts[1]->body);
    const p2_part *smaller = parts[p2_part_size(parts[1]) < p2_part_size(parts[0])];
    p2_system_pair pair = {.role = materials[0]->sensor || materials[1]->sensor ? P2_SENSOR_PAIR
                                   : sleeps                                     ? P2_WAKING_PAIR
                                                                                : P2_SOLID_PAIR,
                           .size = p2_fmax(p2_part_thickness(smaller), world->step.slop)};
    for (int side = 0; side < 2; side++) {
        pair.parts[side] = member->ids[side];
        pair.fixtures[side] = parts[side]->fixture;
        pair.bodies[side] = place_of(world, parts[side]->body);
        pair.hulls[side] = p2_hull_of_part(world, member->ids[side]);
        pair.one_sided[side] =
            p2_part_is_one_sided(world, parts[side]) && pair.role != P2_SENSOR_PAIR;
        pair.is_passing |=
            pair.one_sided[side] && has_passage(world, parts[1 - side]->body, member->ids[side]);
    }
    mix_surfaces(&pair, materials[0], materials[1]);
    recall_forces(world->precise, member->order, &pair);
    return p2_array_push(&world->precise->system.pairs, pair);
}

static bool load_fields(p2_world *world) {
    p2_multibody *system = &world->precise->system;
    system->fields = &world->fields.source;
    if (!p2_array_resize(&system->field_bodies, system->fields->count)) {
        return false;
    }
    for (size_t i = 0; i < system->fields->count; i++) {
        system->field_bodies.items[i] = place_of(world, system->fields->bodies[i].id);
    }
    return true;
}

/* ---- The system ---- */

static void clear(const p2_world *world, p2_multibody *system) {
    const p2_settings *settings = &world->settings;
    system->bodies.count = system->rows.count = system->pairs.count = system->changes.count = 0;
    system->fields = NULL;
    system->dt = system->step = settings->dt;
    system->time = settings->dt * world->accounts.division / world->divisions;
    system->end = settings->dt * (world->accounts.division + 1) / world->divisions;
    system->least_steps = settings->velocity_iterations;
    system->tolerance = settings->tolerance;
    system->meter = settings->units_per_meter;
    system->skin = system->meter * p2_fclamp(SKIN_IN_TOLERANCES * settings->tolerance,
                                             THINNEST_SKIN, THICKEST_SKIN);
    system->creep = system->skin / CREEP_SECONDS;
    system->restitution_threshold = P2_EXACT(*settings, restitution_threshold);
    system->max_speed = P2_EXACT(*settings, max_speed);
    system->is_rough = system->needs_high_order = false;
    system->work = system->pending_work = system->effort = system->wasted_effort = 0;
}

bool p2_load_system(p2_world *world, const p2_system_member *members, size_t count) {
    p2_precise *precise = world->precise;
    p2_multibody *system = &precise->system;
    clear(world, system);
    bool has_fields = members->island == precise->field_island;
    size_t most_bodies =
        P2_MAX_JOINT_ENDS * count + (has_fields ? world->fields.source.count : 0) + 1;
    most_bodies = most_bodies <= world->bodies.count ? most_bodies : world->bodies.count + 1;
    if (!p2_array_reserve(&system->bodies, most_bodies) ||
        !p2_array_resize(&system->frames, most_bodies)) {
        return false;
    }
    size_t next = 0;
    for (; next < count && members[next].kind == P2_MEMBER_BODY; next++) {
        const p2_exact_body *exact = p2_exact_body_of(world, members[next].ids[0]);
        place_of(world, members[next].ids[0]);
        system->step = exact->step > 0 ? p2_fmin(system->step, exact->step) : system->step;
        system->needs_high_order |= exact->needs_high_order != 0;
        system->is_rough |= exact->rough_frames > 1;
    }
    system->dynamic_count = system->bodies.count;
    add_body(world, P2_NONE);
    bool ok = !has_fields || load_fields(world);
    for (; ok && next < count; next++) {
        ok = members[next].kind == P2_MEMBER_JOINT ? load_joint(world, members[next].ids[0])
                                                   : load_pair(world, &members[next]);
    }
    P2_EACH_OF (system->bodies, body) {
        if (body->id != P2_NONE) {
            precise->places.items[body->id] = P2_NONE;
        }
    }
    system->joint_row_count = system->rows.count;
    size_t contact_rows = system->pairs.count * 2 * P2_ROWS_OF_A_POINT;
    return ok && p2_array_reserve(&system->rows, system->rows.count + contact_rows + 1);
}

void p2_free_system(p2_multibody *system) {
    p2_array_free(&system->bodies);
    p2_array_free(&system->frames);
    p2_array_free(&system->rows);
    p2_array_free(&system->pairs);
    p2_array_free(&system->field_bodies);
    p2_array_free(&system->changes);
    p2_array_free(&system->edges);
    p2_array_free(&system->direction);
    p2_array_free(&system->relaxed_rows);
    p2_array_free(&system->relaxed_bodies);
    p2_cholesky_free(&system->matrix);
}
