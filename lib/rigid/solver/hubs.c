#include "rigid/solver/hubs.h"

enum {
    MOST_CONTACTS_UNSPLIT = 96,
    CONTACTS_PER_COPY = 12,
    MOST_CONTACTS_KEPT = 32 /* on the hub itself: see `keeps` */
};

bool p2_hubs_nominate(p2_world *world) {
    int32_t *counts = world->slots.hub;
    world->hubs.count = 0;
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_int_array *slots = &world->bundles.items[i].foreign_slots;
        for (size_t k = 0; k < slots->count; k++) {
            counts[slots->items[k]]++;
        }
    }
    for (int32_t slot = 0; slot < (int32_t)world->slots.count; slot++) {
        bool nominated = counts[slot] > MOST_CONTACTS_UNSPLIT;
        counts[slot] = nominated ? (int32_t)world->hubs.count : P2_NONE;
        if (nominated && !p2_array_push(&world->hubs, (p2_hub){.slot = slot})) {
            return false;
        }
    }
    return true;
}

static p2_hub *hub_in(const p2_world *world, int32_t slot) {
    int32_t index = world->slots.hub[slot];
    return index == P2_NONE ? NULL : &world->hubs.items[index];
}

static p2_hub *split_hub_in(const p2_world *world, int32_t slot) {
    p2_hub *hub = hub_in(world, slot);
    return hub && hub->contact_count > MOST_CONTACTS_UNSPLIT ? hub : NULL;
}

static void count_contacts(p2_world *world) {
    for (size_t i = 0; i < world->hubs.count; i++) {
        p2_hub *hub = &world->hubs.items[i];
        *hub = (p2_hub){.slot = hub->slot, .bundle = P2_NONE};
    }
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_link_array *links = &world->bundles.items[i].hub_links;
        for (size_t k = 0; k < 2 * links->count; k++) {
            const p2_link *link = &links->items[k / 2];
            p2_hub *hub = hub_in(world, k % 2 == 0 ? link->slot_a : link->slot_b);
            if (hub) {
                hub->contact_count++;
            }
        }
    }
}

/* A copy serves one bundle, so that bundles stay independent. P2_NONE without memory. */
static int32_t deal_copy(p2_world *world, p2_hub *hub, int32_t bundle) {
    if (hub->bundle != bundle || hub->dealt == CONTACTS_PER_COPY) {
        hub->bundle = bundle;
        hub->dealt = 0;
        hub->last_copy = (int32_t)(world->first_copy_slot + world->hub_copies.count);
        hub->copy_count++;
        if (!p2_array_push(&world->hub_copies, (int32_t)(hub - world->hubs.items))) {
            return P2_NONE;
        }
    }
    hub->dealt++;
    return hub->last_copy;
}

/* A copy is too light to hold up the whole hub, so its few contacts with the ground and with other
 * heavy bodies stay on the hub itself, in the seam. */
static bool keeps(const p2_world *world, p2_hub *hub, int32_t partner) {
    const float heavy_share = 0.125F;
    const p2_heft *hefts = world->slots.solver.heft;
    bool kept = hub && hub->kept_count < MOST_CONTACTS_KEPT &&
                heavy_share * hefts[partner].inverse_mass < hefts[hub->slot].inverse_mass;
    if (kept) {
        hub->kept_count++;
    }
    return kept;
}

static bool pass_on(p2_world *world, int32_t index, p2_link link) {
    p2_bundle *bundle = &world->bundles.items[index];
    p2_hub *hub_a = split_hub_in(world, link.slot_a);
    p2_hub *hub_b = split_hub_in(world, link.slot_b);
    bool kept_a = keeps(world, hub_a, link.slot_b);
    bool kept_b = keeps(world, hub_b, link.slot_a);
    bool rests = link.slot_b == bundle->constraints.idle_slot;
    bool within =
        !kept_a && !kept_b &&
        (hub_b || rests ||
         (size_t)link.slot_b - bundle->first_slot < bundle->end_slot - bundle->first_slot);
    link.slot_a = hub_a && !kept_a ? deal_copy(world, hub_a, index) : link.slot_a;
    link.slot_b = hub_b && !kept_b ? deal_copy(world, hub_b, index) : link.slot_b;
    link.slot_b = rests && !within ? world->seam.idle_slot : link.slot_b;
    p2_link_array *links = within ? &bundle->constraints.contacts.links : &bundle->seam_links;
    return link.slot_a != P2_NONE && link.slot_b != P2_NONE && p2_array_push(links, link);
}

static bool make_copies(p2_world *world) {
    p2_slots *slots = &world->slots;
    if (!p2_slots_reserve(slots, world->first_copy_slot + world->hub_copies.count)) {
        return false;
    }
    for (size_t i = 0; i < world->hub_copies.count; i++) {
        const p2_hub *hub = &world->hubs.items[world->hub_copies.items[i]];
        p2_heft heft = slots->solver.heft[hub->slot];
        heft.inverse_mass *= (float)hub->copy_count;
        heft.inverse_inertia *= (float)hub->copy_count;
        slots->solver.heft[world->first_copy_slot + i] = heft;
    }
    return true;
}

bool p2_hubs_split(p2_world *world) {
    world->hub_copies.count = 0;
    if (world->hubs.count == 0) {
        return true;
    }
    count_contacts(world);
    for (int32_t i = 0; i < (int32_t)world->bundle_count; i++) {
        const p2_link_array *links = &world->bundles.items[i].hub_links;
        for (size_t k = 0; k < links->count; k++) {
            if (!pass_on(world, i, links->items[k])) {
                return false;
            }
        }
    }
    return make_copies(world);
}

void p2_hubs_spread(p2_world *world) {
    const p2_solver_bodies *bodies = &world->slots.solver;
    for (size_t i = 0; i < world->hub_copies.count; i++) {
        p2_hub *hub = &world->hubs.items[world->hub_copies.items[i]];
        size_t copy = world->first_copy_slot + i;
        bodies->velocity[copy] = hub->velocity = bodies->velocity[hub->slot];
        bodies->carry[copy] = hub->carry = bodies->carry[hub->slot];
        bodies->travel[copy] = hub->travel = bodies->travel[hub->slot];
        world->slots.load[copy] = world->slots.load[hub->slot];
        world->slots.delay[copy] = (p2_delay){0};
    }
}

static void add_share(p2_velocity *whole, p2_velocity copy, p2_velocity before, float share) {
    whole->x += share * (copy.x - before.x);
    whole->y += share * (copy.y - before.y);
    whole->omega += share * (copy.omega - before.omega);
    whole->turned += share * (copy.turned - before.turned);
}

void p2_hubs_merge(p2_world *world) {
    const p2_solver_bodies *bodies = &world->slots.solver;
    for (size_t i = 0; i < world->hub_copies.count; i++) {
        const p2_hub *hub = &world->hubs.items[world->hub_copies.items[i]];
        size_t copy = world->first_copy_slot + i;
        float share = 1 / (float)hub->copy_count;
        add_share(&bodies->velocity[hub->slot], bodies->velocity[copy], hub->velocity, share);
        add_share(&bodies->carry[hub->slot], bodies->carry[copy], hub->carry, share);
        bodies->travel[hub->slot].x += share * (bodies->travel[copy].x - hub->travel.x);
        bodies->travel[hub->slot].y += share * (bodies->travel[copy].y - hub->travel.y);
    }
    p2_hubs_spread(world);
}
