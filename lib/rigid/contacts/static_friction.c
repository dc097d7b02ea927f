#include "rigid/contacts/static_friction.h"

/* Surfaces that slip more slowly than this, in m/s, are at rest. */
static const float MIN_SLIP = 1e-4F;
/* Friction is at its bound if it has reached this share of it. */
static const float SATURATED = 0.99F;

static p2_velocity velocity_in(const p2_velocity *velocities, int32_t slot) {
    return slot == P2_NONE ? (p2_velocity){0} : velocities[slot];
}

static float slip_of(const p2_pair *pair, const p2_manifold *manifold,
                     const p2_velocity *velocities) {
    p2_velocity a = velocity_in(velocities, pair->slot_a);
    p2_velocity b = velocity_in(velocities, pair->slot_b);
    return p2_cross(manifold->normal, (p2_vec2){b.x - a.x, b.y - a.y}) +
           (manifold->lever_b * b.omega - manifold->lever_a * a.omega) +
           pair->surface.tangent_speed;
}

/* The slip that a unit of tangent impulse removes. */
static float response_of(const p2_slots *slots, int32_t slot, float lever) {
    p2_inverse_mass body =
        slot == P2_NONE ? (p2_inverse_mass){0} : slots->solver.inverse_mass[slot];
    return body.linear + body.angular * lever * lever;
}

static const p2_material *material_of(const p2_world *world, int32_t proxy) {
    return &p2_fixture_at(world, world->layout.proxies.all.items[proxy].fixture)->def->material;
}

static void set_state(p2_pair *pair, uint32_t state) {
    pair->flags = (pair->flags & ~(uint32_t)P2_PAIR_FRICTION_STATE) | state;
}

/* A contact that is new, or has been kicked, slides if a step of static friction cannot stop it. */
static void choose(const p2_world *world, p2_pair *pair, const p2_manifold *manifold) {
    const p2_slots *slots = &world->slots;
    const p2_material *a = material_of(world, pair->proxy_a);
    const p2_material *b = material_of(world, pair->proxy_b);
    float holding = sqrtf(p2_static_friction(a) * p2_static_friction(b));
    float stoppable = holding * p2_normal_impulse(pair) * (float)world->step.substeps *
                      (response_of(slots, pair->slot_a, manifold->lever_a) +
                       response_of(slots, pair->slot_b, manifold->lever_b));
    float slip = fabsf(slip_of(pair, manifold, slots->solver.velocity)) -
                 MIN_SLIP * world->step.units_per_meter;
    bool slides = slip > (pair->flags & P2_PAIR_SLIDING ? 0 : stoppable);
    pair->surface.friction = slides ? sqrtf(a->friction * b->friction) : holding;
    set_state(pair, slides ? P2_PAIR_SLIDING : pair->flags & P2_PAIR_SLIPPING);
}

/* A contact that will stop within the next step, at its present rate, gets static friction for that
 * step, and so does one that has just turned round. Otherwise it would slide through rest. */
static void note(const p2_world *world, p2_pair *pair, const p2_manifold *manifold) {
    float before = slip_of(pair, manifold, world->slots.earlier_velocity);
    float now = slip_of(pair, manifold, world->slots.solver.velocity);
    bool gave_way = pair->flags & P2_PAIR_FRICTION_STATE;
    bool slips = fabsf(pair->impulses.tangent) >=
                     SATURATED * pair->surface.friction * p2_normal_impulse(pair) &&
                 now * (2 * now - before) > 0 && !(gave_way && before * now < 0);
    set_state(pair, !slips ? 0 : gave_way ? P2_PAIR_SLIDING : P2_PAIR_SLIPPING);
}

static void visit_contacts(const p2_world *world, size_t bundle_index,
                           void (*visit)(const p2_world *, p2_pair *, const p2_manifold *)) {
    const p2_bundle *bundle = &world->layout.bundles.items[bundle_index];
    for (size_t i = 0; i < bundle->pairs.count; i++) {
        if (p2_manifold_is_live(&bundle->manifolds.items[i])) {
            visit(world, &bundle->pairs.items[i], &bundle->manifolds.items[i]);
        }
    }
}

static void choose_in_bundle(void *world, size_t index, int worker) {
    (void)worker;
    visit_contacts(world, index, choose);
}

static void note_in_bundle(void *world, size_t index, int worker) {
    (void)worker;
    visit_contacts(world, index, note);
}

void p2_choose_friction(p2_world *world) {
    if (world->static_friction_count > 0) {
        p2_each_bundle(world, choose_in_bundle);
    }
}

void p2_note_sliding(p2_world *world) {
    if (world->static_friction_count > 0) {
        p2_each_bundle(world, note_in_bundle);
        world->layout.cache.in_rows = false; /* rows hold a copy of the friction */
    }
}
