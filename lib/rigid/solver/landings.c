#include "rigid/solver/landings.h"

#include "rigid/direct/needs.h"

/* A striker is this many times as heavy as what it hits, and this fast, in m/s. Below either, it
 * hardly leaves the pile. */
static const float LEAST_MASS_RATIO = 3;
static const float LEAST_SPEED = 1;

/* This keeps a rebound under a tenth of the speed, up to a ratio of 100. */
static const float ITERATIONS_PER_RATIO = 0.6F;

/* Only a pile that is driven onto its support pushes back, so the speed that counts is the least of
 * the striker's along gravity, its own toward the other body, and that of their approach. */
static void add_landing(const p2_layout *layout, p2_bundle *bundle, p2_link link, bool a_strikes) {
    const p2_slots *slots = layout->slots;
    const p2_manifold *manifold = &bundle->manifolds.items[link.pair];
    int32_t striker = a_strikes ? link.slot_a : link.slot_b;
    int32_t struck = a_strikes ? link.slot_b : link.slot_a;
    p2_vec2 velocity = {slots->solver.velocity[striker].x, slots->solver.velocity[striker].y};
    float falling = p2_dot(velocity, layout->step->gravity) / p2_length(layout->step->gravity);
    float along = p2_dot(velocity, a_strikes ? manifold->normal : p2_negate(manifold->normal));
    float least = LEAST_SPEED * layout->step->units_per_meter;
    float speed = p2_min(falling, along);
    speed = speed > least ? p2_min(speed, p2_arrival_speed(layout, link, manifold)) : 0;
    if (speed > least) {
        float mass = slots->traits[striker].mass;
        bundle->landings.energy += mass * speed * speed / 2;
        bundle->landings.mass_ratio =
            p2_max(bundle->landings.mass_ratio, mass / slots->traits[struck].mass);
    }
}

static void find_landings(void *context, size_t index, int worker) {
    (void)worker;
    const p2_layout *layout = &((const p2_world *)context)->layout;
    const p2_body_traits *traits = layout->slots->traits;
    p2_bundle *bundle = &layout->bundles.items[index];
    bundle->landings = (p2_landings){0};
    for (int list = 0; list < P2_LINK_LISTS; list++) {
        const p2_link_array *links = p2_links_of(bundle, list);
        for (size_t i = 0; i < links->count; i++) {
            float a = traits[links->items[i].slot_a].mass;
            float b = traits[links->items[i].slot_b].mass;
            if (p2_max(a, b) > LEAST_MASS_RATIO * p2_min(a, b) && p2_min(a, b) > 0) {
                add_landing(layout, bundle, links->items[i], a > b);
            }
        }
    }
}

/* Of translation, or any amount past `enough`. */
static float kinetic_energy(const p2_slots *slots, float enough) {
    float energy = 0;
    for (size_t slot = 0; slot < slots->count && energy <= enough; slot++) {
        p2_velocity velocity = slots->solver.velocity[slot];
        energy +=
            slots->traits[slot].mass * (velocity.x * velocity.x + velocity.y * velocity.y) / 2;
    }
    return energy;
}

/* A tumbling pile of mixed bodies always has landings, and its motion hides their rebounds. So they
 * count only if they bring half of the world's kinetic energy. */
static int32_t iterations_for_landings(p2_world *world) {
    p2_landings all = {0};
    p2_each_bundle(world, find_landings);
    P2_EACH_BUNDLE (&world->layout, bundle) {
        all.energy += bundle->landings.energy;
        all.mass_ratio = p2_max(all.mass_ratio, bundle->landings.mass_ratio);
    }
    if (all.energy == 0 || kinetic_energy(&world->slots, 2 * all.energy) > 2 * all.energy) {
        return 0;
    }
    return (int32_t)p2_min(1 + ITERATIONS_PER_RATIO * all.mass_ratio, P2_MOST_LANDING_ITERATIONS);
}

/* A landing shows only as it arrives, and lasts some steps, so the count falls by an eighth a step.
 */
void p2_choose_iterations(p2_world *world) {
    int32_t count = world->landing_iterations * 7 / 8;
    if (!world->step.classic && world->layout.tuning.age == P2_CONTACTS_NEW &&
        world->greatest_mass > LEAST_MASS_RATIO * world->least_mass &&
        p2_length(world->step.gravity) > 0) {
        int32_t wanted = iterations_for_landings(world);
        count = wanted > count ? wanted : count;
    }
    int32_t asked = world->settings.velocity_iterations;
    world->landing_iterations = count;
    world->step.velocity_iterations = count > asked ? count : asked;
}
