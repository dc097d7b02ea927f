#include "rigid/accounts.h"

#include <stdlib.h>
#include <string.h>

#include "rigid/continuous/sweep.h"
#include "rigid/joint_ends.h"
#include "rigid/motion.h"

void p2_world_keep_accounts(p2_world *world, uint32_t accounts) {
    world->layout.cache.in_rows &= accounts == world->accounts.kept;
    world->accounts.kept = accounts;
}

const p2_contact_force *p2_world_contact_forces(const p2_world *world, size_t *count) {
    *count = world->accounts.forces.count;
    return world->accounts.forces.items;
}

p2_joint_loads p2_joint_get_loads(const p2_world *world, int32_t joint) {
    return p2_joint_at(world, joint)->loads;
}

p2_joint_error p2_stepper_joint_get_error(const p2_world *world, int32_t joint) {
    const p2_joint *record = p2_joint_at(world, joint);
    if (!p2_joint_acts(world, &record->def)) {
        return (p2_joint_error){0};
    }
    p2_joint_view view = p2_joint_view_of(world, &record->def);
    p2_joint_memory memory = p2_joint_memory_of(record);
    return p2_joint_error_of(&view, &memory, &world->step);
}

double p2_stepper_world_elastic_energy(const p2_world *world) {
    double energy = 0;
    for (size_t id = 0; id < world->joints.count; id++) {
        const p2_joint *joint = &world->joints.items[id];
        if (joint->serial != P2_NONE &&
            (joint->def.spring.enabled || joint->def.linear_spring.enabled) &&
            p2_joint_acts(world, &joint->def)) {
            p2_joint_view view = p2_joint_view_of(world, &joint->def);
            p2_joint_memory memory = p2_joint_memory_of(joint);
            energy += p2_joint_elastic_energy(&view, &memory, &world->step);
        }
    }
    return energy;
}

double p2_world_work(const p2_world *world) {
    return world->accounts.work;
}

bool p2_world_keeps_work(const p2_world *world) {
    return world->accounts.kept & P2_ACCOUNT_WORK;
}

void p2_world_add_work(p2_world *world, double work) {
    world->accounts.work += p2_world_keeps_work(world) ? work : 0;
}

/* Whether the body in this slot moves, and nothing can move it. */
static bool is_moved_from_outside(const p2_slots *slots, int32_t slot) {
    return slot != P2_NONE && slots->solver.inverse_mass[slot].linear == 0 &&
           p2_is_moving(slots->solver.velocity[slot]);
}

bool p2_world_is_driven(const p2_world *world) {
    bool driven = false;
    for (int32_t slot = 0; slot < (int32_t)world->slots.count && !driven; slot++) {
        driven = is_moved_from_outside(&world->slots, slot);
    }
    for (size_t id = 0; id < world->joints.count && !driven; id++) {
        const p2_joint *joint = &world->joints.items[id];
        bool brakes = joint->def.motor.enabled && joint->def.motor.speed == 0;
        driven = joint->serial != P2_NONE && p2_joint_is_active(&joint->def) && !brakes;
    }
    for (size_t id = 0; id < world->fixtures.count && !driven; id++) {
        const p2_fixture *fixture = &world->fixtures.items[id];
        driven = fixture->serial != P2_NONE && fixture->def->material.tangent_speed != 0;
    }
    return driven;
}

/* The present division's weight in a running mean over the step. */
static float weight_of_division(const p2_world *world) {
    return 1.0F / (float)(world->accounts.division + 1);
}

/* ---- Joints ---- */

/* With its bodies moved on by this share of their travel so far. */
static p2_joint_view view_within_step(const p2_world *world, const p2_joint *joint, float share) {
    p2_joint_view view = p2_joint_view_of(world, &joint->def);
    for (int i = 0; i < joint->entry->end_count; i++) {
        p2_joint_end *end = &view.ends[i];
        if (end->slot != P2_NONE) {
            end->pose.x += share * world->slots.solver.travel[end->slot].x;
            end->pose.y += share * world->slots.solver.travel[end->slot].y;
            end->pose.angle += share * end->velocity.turned;
            end->rotation = p2_quick_rotation(end->pose.angle);
        }
    }
    return view;
}

static void list_joints(p2_world *world, const p2_joint_set *set) {
    for (size_t i = 0; i < set->joints.count; i++) {
        p2_joint *joint = p2_joint_at(world, set->joints.items[i].joint);
        p2_accounted_joint entry = {
            .joint = joint, .works = p2_world_keeps_work(world) && p2_joint_is_active(&joint->def)};
        if (entry.works) {
            p2_joint_view view = view_within_step(world, joint, 1);
            entry.speeds = p2_joint_driven_speeds(&view, &world->step);
        }
        float kept = 1 - weight_of_division(world);
        joint->loads = kept == 0
                           ? (p2_joint_loads){0}
                           : (p2_joint_loads){kept * joint->loads.drive, kept * joint->loads.stop,
                                              kept * joint->loads.spring};
        if (entry.works || (world->accounts.kept & P2_ACCOUNT_LOADS)) {
            p2_world_check(world, p2_array_push(&world->accounts.joints, entry));
        }
    }
}

/* The solver asks a motor for no speed that its limit forbids, which gives the right motion and the
 * right sum of the two impulses. A real motor stalls there at its full effort. */
static void stall_motor(const p2_world *world, const p2_joint *joint, p2_joint_loads *impulses) {
    const p2_joint_def *def = &joint->def;
    bool slides = p2_joint_has(def->type, P2_HAS_LINEAR_MOTOR);
    if (!def->limit.enabled || !def->motor.enabled || def->motor.speed == 0 ||
        isinf(def->motor.max_effort) || slides != p2_joint_has(def->type, P2_HAS_LINEAR_SPRING)) {
        return;
    }
    p2_joint_view view = view_within_step(world, joint, 1);
    p2_joint_reading now = p2_joint_read(&view, &joint->memory, &world->step);
    float room =
        def->motor.speed > 0 ? def->limit.high - now.position : now.position - def->limit.low;
    if (room < (slides ? world->step.slop : P2_SLOP) &&
        now.speed / def->motor.speed < P2_STALLED_SHARE) {
        float full = copysignf(def->motor.max_effort * world->step.h, def->motor.speed);
        impulses->stop += impulses->drive - full;
        impulses->drive = full;
    }
}

static void account_for_substep(void *context) {
    p2_world *world = context;
    const float span = world->step.dt / weight_of_division(world);
    for (size_t i = 0; i < world->accounts.joints.count; i++) {
        p2_accounted_joint *entry = &world->accounts.joints.items[i];
        p2_joint *joint = entry->joint;
        p2_joint_memory memory = p2_joint_memory_of(joint);
        p2_joint_loads solved = p2_joint_drive_impulses(&joint->def, &memory);
        p2_joint_loads impulses = solved;
        stall_motor(world, joint, &impulses);
        joint->loads.drive += impulses.drive / span;
        joint->loads.stop += impulses.stop / span;
        joint->loads.spring += impulses.spring / span;
        if (entry->works) {
            p2_joint_view view = view_within_step(world, joint, 1);
            p2_driven_speeds after = p2_joint_driven_speeds(&view, &world->step);
            /* As it stalls, the stop takes the energy, and not the motor. */
            world->accounts.work += impulses.drive == solved.drive
                                        ? p2_joint_drive_work(&memory, entry->speeds, after)
                                        : 0;
            entry->speeds = after;
        }
    }
}

static void add_work_through_joints(p2_world *world, const p2_joint_set *set) {
    for (size_t i = 0; i < set->joints.count; i++) {
        const p2_scheduled_joint *entry = &set->joints.items[i];
        bool driven = false;
        for (int end = 0; end < entry->end_count; end++) {
            driven |= is_moved_from_outside(&world->slots, entry->slots[end]);
        }
        if (driven) {
            const p2_joint *joint = p2_joint_at(world, entry->joint);
            p2_joint_view view = view_within_step(world, joint, 0.5F);
            p2_joint_memory memory = p2_joint_memory_of(joint);
            world->accounts.work +=
                world->step.dt * p2_joint_kinematic_power(&view, &memory, &world->step);
        }
    }
}

/* ---- Contacts ---- */

/* Whether the coming step leaves the force as it is. */
static bool stands(const p2_world *world, const p2_contact_force *force) {
    for (int side = 0; side < 2; side++) {
        const p2_fixture *fixture = p2_fixture_at(world, force->fixtures[side]);
        if (fixture->serial != force->serials[side]) {
            return false;
        }
        const p2_body *body = p2_body_at(world, fixture->body);
        if (!body->def->active || (body->slot != P2_NONE && p2_is_dynamic(body))) {
            return false;
        }
    }
    return true;
}

static void drop_outdated_forces(p2_world *world) {
    p2_accounts *accounts = &world->accounts;
    for (size_t i = accounts->standing_count; i < accounts->forces.count; i++) {
        if (stands(world, &accounts->forces.items[i])) {
            p2_contact_force force = accounts->forces.items[i];
            accounts->forces.items[i] = accounts->forces.items[accounts->standing_count];
            accounts->forces.items[accounts->standing_count++] = force;
        }
    }
    if (accounts->division == 0) {
        accounts->forces.count = accounts->standing_count;
    }
}

static int compare_pairs(const p2_contact_force *a, const p2_contact_force *b) {
    int side = a->serials[0] == b->serials[0];
    return (a->serials[side] > b->serials[side]) - (a->serials[side] < b->serials[side]);
}

static int compare_forces(const void *first, const void *second) {
    const p2_contact_force *a = first;
    const p2_contact_force *b = second;
    int order = compare_pairs(a, b);
    order = order ? order : (a->point.x > b->point.x) - (a->point.x < b->point.x);
    return order ? order : (a->point.y > b->point.y) - (a->point.y < b->point.y);
}

/* Adds to the first of `count` forces that is of the same pair and at about the same point. */
static bool add_to_same_point(p2_contact_force *forces, size_t count,
                              const p2_contact_force *earlier, float reach) {
    for (p2_contact_force *force = forces;
         force < forces + count && compare_pairs(force, earlier) == 0; force++) {
        if (p2_length(p2_sub(force->point, earlier->point)) < reach) {
            p2_vec2 push = p2_add_scaled(p2_scale(earlier->normal_force, earlier->normal),
                                         earlier->tangent_force, p2_left(earlier->normal));
            force->normal_force += p2_dot(push, force->normal);
            force->tangent_force += p2_cross(force->normal, push);
            return true;
        }
    }
    return false;
}

/* Makes one mean of the forces of this division, from `first_new` on, and of the earlier ones. */
static void merge_divisions(p2_world *world, size_t first_new) {
    p2_contact_force *forces = world->accounts.forces.items;
    size_t count = world->accounts.forces.count;
    size_t kept = world->accounts.standing_count;
    float weight = weight_of_division(world);
    for (size_t i = kept; i < count; i++) {
        forces[i].normal_force *= i < first_new ? 1 - weight : weight;
        forces[i].tangent_force *= i < first_new ? 1 - weight : weight;
    }
    qsort(forces + kept, first_new - kept, sizeof *forces, compare_forces);
    qsort(forces + first_new, count - first_new, sizeof *forces, compare_forces);
    for (size_t i = kept, match = first_new; i < first_new; i++) {
        while (match < count && compare_pairs(&forces[match], &forces[i]) < 0) {
            match++;
        }
        if (!add_to_same_point(forces + match, count - match, &forces[i], 2 * world->step.slop)) {
            forces[kept++] = forces[i];
        }
    }
    memmove(forces + kept, forces + first_new, (count - first_new) * sizeof *forces);
    world->accounts.forces.count = kept + count - first_new;
}

/* The work that a body, if nothing can move it, does by giving this impulse at this point. */
static double work_by(const p2_world *world, int32_t fixture, p2_vec2 point, p2_vec2 impulse) {
    int32_t slot = p2_body_at(world, p2_fixture_at(world, fixture)->body)->slot;
    if (!is_moved_from_outside(&world->slots, slot)) {
        return 0;
    }
    p2_pose pose = world->slots.solver.pose[slot];
    p2_velocity velocity = world->slots.solver.velocity[slot];
    return (double)p2_dot(impulse, (p2_vec2){velocity.x, velocity.y}) +
           (double)velocity.omega * p2_cross(p2_sub(point, (p2_vec2){pose.x, pose.y}), impulse);
}

/* The point is where the solver had it, and has moved by `travel` since. */
static void add_contact(p2_world *world, const p2_begin_touch *contact, p2_vec2 travel, float gap) {
    const p2_fixture *a = p2_fixture_at(world, contact->fixture_a);
    const p2_fixture *b = p2_fixture_at(world, contact->fixture_b);
    if (p2_world_keeps_work(world)) {
        p2_vec2 impulse = p2_add_scaled(p2_scale(contact->impulse, contact->normal),
                                        contact->tangent_impulse, p2_left(contact->normal));
        double belt_speed = (double)a->def->material.tangent_speed + b->def->material.tangent_speed;
        world->accounts.work += work_by(world, contact->fixture_a, contact->point, impulse) -
                                work_by(world, contact->fixture_b, contact->point, impulse) -
                                belt_speed * contact->tangent_impulse;
    }
    if (world->accounts.kept & P2_ACCOUNT_FORCES) {
        bool swapped = p2_body_at(world, a->body)->serial > p2_body_at(world, b->body)->serial;
        p2_contact_force force = {
            .point = p2_add(contact->point, travel),
            .normal = p2_add_scaled((p2_vec2){0, 0}, swapped ? -1 : 1, contact->normal),
            .normal_force = contact->impulse / world->step.dt,
            .tangent_force = contact->tangent_impulse / world->step.dt + 0.0F,
            .gap = gap};
        force.fixtures[swapped] = contact->fixture_a;
        force.fixtures[!swapped] = contact->fixture_b;
        force.serials[swapped] = a->serial;
        force.serials[!swapped] = b->serial;
        p2_world_check(world, p2_array_push(&world->accounts.forces, force));
    }
}

/* The solver has one friction row for both points, which share it as they share the load. */
static void add_manifold(p2_world *world, const p2_pair *pair, const p2_manifold *manifold,
                         const p2_contact_outcome *outcome) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    p2_motion a = p2_motion_in_slot(&world->slots, (size_t)pair->slot_a);
    float total = outcome->impulse;
    const float impulses[2] = {total - outcome->second_impulse, outcome->second_impulse};
    for (int i = 0; i < 2; i++) {
        float gap = manifold->gap[i] - p2_min_gap(manifold) + outcome->gap;
        if (manifold->gap[i] < P2_FAR && (impulses[i] > 0 || gap < 0)) {
            p2_vec2 arm = p2_add_scaled(p2_scale(manifold->lever_a, manifold->normal),
                                        -manifold->arm_a[i], p2_left(manifold->normal));
            p2_begin_touch contact = {.fixture_a = proxies[pair->proxy_a].fixture,
                                      .fixture_b = proxies[pair->proxy_b].fixture,
                                      .point = p2_add(p2_center_of(&a), arm),
                                      .normal = manifold->normal,
                                      .impulse = p2_max(impulses[i], 0)};
            contact.tangent_impulse =
                total > 0 ? contact.impulse / total * outcome->tangent_impulse : 0;
            add_contact(world, &contact, (p2_vec2){a.travel.x, a.travel.y}, gap);
        }
    }
}

static void add_contacts(p2_world *world, const p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->pairs.count; i++) {
        if (p2_manifold_is_live(&bundle->manifolds.items[i]) &&
            !(bundle->pairs.items[i].flags & P2_PAIR_ASLEEP)) {
            add_manifold(world, &bundle->pairs.items[i], &bundle->manifolds.items[i],
                         &bundle->outcomes.items[i]);
        }
    }
    for (size_t i = 0; i < bundle->impacts.count; i++) {
        add_contact(world, &bundle->impacts.items[i], (p2_vec2){0, 0}, 0);
    }
}

/* ---- The step ---- */

/* Over the substeps, F (v before + v after) h / 2 sums to F (travel - h / 2 * the change of v). */
static void add_work_of_force(p2_world *world, const p2_applied_force *applied) {
    const p2_body *body = p2_body_at(world, applied->body);
    if (body->serial == applied->serial && body->slot != P2_NONE) {
        p2_motion now = p2_motion_of(world, body);
        p2_velocity before = world->slots.earlier_velocity[body->slot];
        double lag = world->step.h / 2;
        world->accounts.work +=
            applied->force.x * (now.travel.x - lag * (now.velocity.x - before.x)) +
            applied->force.y * (now.travel.y - lag * (now.velocity.y - before.y)) +
            applied->torque * (now.velocity.turned - lag * (now.velocity.omega - before.omega));
    }
}

void p2_accounts_begin_step(p2_world *world) {
    world->accounts.joints.count = 0;
    if (world->slots.count == 0) {
        world->accounts.applied.count = 0;
    }
    if (world->accounts.kept) {
        drop_outdated_forces(world);
        for (size_t i = 0; world->slots.count > 0 && i <= world->layout.bundle_count; i++) {
            list_joints(world, &p2_constraints_at(&world->layout, i)->joints);
        }
    }
    world->layout.after_substep = world->accounts.joints.count > 0 ? account_for_substep : NULL;
    world->layout.substep_context = world;
}

void p2_accounts_end_step(p2_world *world) {
    size_t first_new = world->accounts.forces.count;
    if (world->accounts.kept & (P2_ACCOUNT_FORCES | P2_ACCOUNT_WORK)) {
        P2_EACH_BUNDLE (&world->layout, bundle) {
            add_contacts(world, bundle);
        }
    }
    if (world->accounts.division > 0 && world->accounts.forces.count > 0) {
        merge_divisions(world, first_new);
    }
    for (size_t i = 0; p2_world_keeps_work(world) && i <= world->layout.bundle_count; i++) {
        add_work_through_joints(world, &p2_constraints_at(&world->layout, i)->joints);
    }
    for (size_t i = 0; i < world->accounts.applied.count; i++) {
        add_work_of_force(world, &world->accounts.applied.items[i]);
    }
    world->accounts.applied.count = 0;
}

static void archive_force(p2_archive *archive, const p2_world *world, p2_contact_force *force) {
    P2_ARCHIVE_LONGS(archive, force->serials);
    P2_ARCHIVE_WORDS(archive, force->fixtures);
    P2_ARCHIVE_WORDS(archive, force->point);
    P2_ARCHIVE_WORDS(archive, force->normal);
    P2_ARCHIVE_WORDS(archive, force->normal_force);
    P2_ARCHIVE_WORDS(archive, force->tangent_force);
    P2_ARCHIVE_WORDS(archive, force->gap);
    for (int side = 0; side < 2; side++) {
        p2_archive_require(archive, (size_t)force->fixtures[side] < world->fixtures.count &&
                                        force->serials[side] >= 0);
    }
}

void p2_archive_accounts(p2_archive *archive, p2_world *world) {
    p2_accounts *accounts = &world->accounts;
    size_t count = p2_archive_count(archive, accounts->forces.count, sizeof(p2_contact_force) / 2);
    if (p2_archive_require(archive, p2_array_resize(&accounts->forces, count))) {
        for (size_t i = 0; i < count; i++) {
            archive_force(archive, world, &accounts->forces.items[i]);
        }
    }
    for (size_t id = 0; id < world->joints.count; id++) {
        if (world->joints.items[id].serial != P2_NONE) {
            P2_ARCHIVE_WORDS(archive, world->joints.items[id].loads);
        }
    }
    P2_ARCHIVE_LONGS(archive, accounts->work);
}
