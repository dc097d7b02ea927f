#include "rigid/direct/needs.h"

#include "rigid/direct/contact_rows.h"
#include "rigid/direct/mechanisms.h"

/* A strain timer counts the steps for which a body's load has been too great. Below zero, it counts
 * up to when the body may ask again. */
enum {
    STRAINED_STEPS = 3, /* a mere landing is over by then */
    REFUSED_STEPS = 16
};

/* An iterated contact or joint sags by this share of the distance that its impulse would move its
 * bodies in a substep: COMPLIANCE / BAUMGARTE of solver/tuning.c. A sag of a slop is too much,
 * and relief comes at a quarter of that. */
#define SAG_SHARE 0.36F
#define RELIEF 0.25F
/* An impact by a body this many times as heavy as the other takes many substeps to stop. */
#define HEAVY_RATIO 12
/* In radians. Past P2_MAX_COARSE_SUBSTEPS, a contact that turns further in a step is the worst
 * error. */
#define MAX_FROZEN_TURN 0.002F

/* What a body's contacts have shown so far, in its slot's `marks`. */
enum {
    STRAINED = 1,
    STRUCK = 2,
    IMPRECISE = 4
};

static int32_t strain_of(const p2_time_step *step, int32_t timer, float speed) {
    float allowed = timer >= STRAINED_STEPS ? RELIEF * step->slop : step->slop;
    return SAG_SHARE * step->h * speed > allowed ? STRAINED : 0;
}

float p2_arrival_speed(const p2_layout *layout, p2_link link, const p2_manifold *manifold) {
    p2_velocity a = layout->slots->solver.velocity[link.slot_a];
    p2_velocity b = layout->slots->solver.velocity[link.slot_b];
    float linear = p2_dot(manifold->normal, (p2_vec2){a.x - b.x, a.y - b.y});
    float fastest = 0;
    for (int i = 0; i < 2; i++) {
        float speed = linear + manifold->arm_a[i] * a.omega - manifold->arm_b[i] * b.omega;
        bool arrives = manifold->gap[i] < speed * layout->step->dt + layout->step->slop;
        fastest = arrives ? p2_max(speed, fastest) : fastest;
    }
    return fastest;
}

static bool curves(const p2_layout *layout, p2_link link, const p2_pair *pair,
                   const p2_manifold *manifold) {
    const p2_slots *slots = layout->slots;
    p2_velocity a = slots->solver.velocity[link.slot_a];
    p2_velocity b = slots->solver.velocity[link.slot_b];
    float rate = p2_max(slots->extents[link.slot_a].reach > 0 ? fabsf(a.omega) : 0,
                        slots->extents[link.slot_b].reach > 0 ? fabsf(b.omega) : 0);
    p2_contact_side side_a = p2_contact_side_of(&layout->proxies, pair->proxy_a);
    p2_contact_side side_b = p2_contact_side_of(&layout->proxies, pair->proxy_b);
    float radii = side_a.placement->radius + side_b.placement->radius;
    if (radii > 0 && !p2_side_has_face(&side_a, manifold->normal) &&
        !p2_side_has_face(&side_b, p2_negate(manifold->normal))) {
        rate += fabsf(p2_cross(manifold->normal, (p2_vec2){b.x - a.x, b.y - a.y})) / radii;
    }
    return rate * layout->step->dt > MAX_FROZEN_TURN;
}

static int32_t signs_of(const p2_layout *layout, const p2_bundle *bundle, p2_link link) {
    const p2_time_step *step = layout->step;
    const p2_pair *pair = &bundle->pairs.items[link.pair];
    const p2_manifold *manifold = &bundle->manifolds.items[link.pair];
    float a = layout->slots->solver.inverse_mass[link.slot_a].linear;
    float b = layout->slots->solver.inverse_mass[link.slot_b].linear;
    float impulse = p2_normal_impulse(pair);
    int32_t signs = strain_of(step, layout->slots->strain_timer[link.slot_a], impulse * (a + b));
    bool unequal = p2_max(a, b) > HEAVY_RATIO * p2_min(a, b) && p2_min(a, b) > 0;
    if (unequal || (pair->flags & P2_PAIR_BOUNCY)) {
        float speed = p2_arrival_speed(layout, link, manifold);
        signs |= unequal && strain_of(step, 0, speed * p2_max(a, b) / p2_min(a, b)) ? STRUCK : 0;
        signs |= (pair->flags & P2_PAIR_BOUNCY) && speed > layout->tuning.min_bounce_speed
                     ? IMPRECISE
                     : 0;
    }
    if (step->substeps > P2_MAX_COARSE_SUBSTEPS && p2_min_gap(manifold) < step->slop &&
        curves(layout, link, pair, manifold)) {
        signs |= IMPRECISE;
    }
    return signs;
}

static bool run_timers(const p2_layout *layout, const p2_bundle *bundle) {
    bool any = false;
    for (size_t slot = bundle->first_slot; slot < p2_end_of_bodies(layout, bundle); slot++) {
        int32_t *timer = &layout->slots->strain_timer[slot];
        int32_t signs = layout->slots->marks[slot];
        if (*timer < 0) {
            ++*timer;
        } else if (signs & STRUCK) {
            *timer = STRAINED_STEPS;
        } else {
            *timer = signs & STRAINED ? *timer + (*timer < STRAINED_STEPS) : 0;
        }
        p2_need need = *timer >= STRAINED_STEPS ? P2_NEEDS_STRENGTH
                       : signs & IMPRECISE      ? P2_NEEDS_PRECISION
                                                : P2_NEEDS_NOTHING;
        layout->slots->marks[slot] = (int32_t)need;
        any |= need != P2_NEEDS_NOTHING;
    }
    return any;
}

static void look_at_damped_joints(const p2_world *world, const p2_joint_set *set) {
    const p2_direct_islands *direct = &world->layout.direct;
    const p2_slots *slots = &world->slots;
    for (size_t i = 0; i < set->joints.count && direct->has_damped_mechanisms; i++) {
        const p2_scheduled_joint *entry = &set->joints.items[i];
        const int32_t *ends = entry->slots;
        if (p2_is_refused(slots, ends[1]) ||
            direct->members.items[p2_moving_end(slots, entry)].kind != P2_DAMPED_MECHANISM) {
            continue;
        }
        const p2_joint *joint = p2_joint_at(world, entry->joint);
        float mobility =
            slots->solver.inverse_mass[ends[0]].linear + slots->solver.inverse_mass[ends[1]].linear;
        float impulse = p2_length(p2_joint_held_impulse(entry->type, joint->block, joint->lane));
        slots->marks[ends[1]] |=
            strain_of(&world->step, slots->strain_timer[ends[1]], impulse * mobility);
    }
}

static void look_at_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    const p2_layout *layout = &world->layout;
    p2_bundle *bundle = &layout->bundles.items[index];
    const p2_slots *slots = layout->slots;
    look_at_damped_joints(world, &bundle->constraints.joints);
    for (int list = 0; list < P2_LINK_LISTS; list++) {
        const p2_link_array *links = p2_links_of(bundle, list);
        for (size_t i = 0; i < links->count; i++) {
            const p2_link *link = &links->items[i];
            if (!p2_is_refused(slots, link->slot_a)) {
                slots->marks[link->slot_a] |= signs_of(layout, bundle, *link);
            }
        }
    }
    bundle->has_needs = run_timers(layout, bundle);
}

bool p2_find_needs(p2_world *world) {
    look_at_damped_joints(world, &world->layout.border.joints);
    p2_each_bundle_to_lay_out(world, look_at_bundle);
    bool any = false;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        any |= bundle->has_needs;
    }
    return any;
}

void p2_refuse_need(p2_slots *slots, int32_t slot) {
    slots->strain_timer[slot] = -REFUSED_STEPS;
}
