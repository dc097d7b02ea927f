#include "rigid/solver/cluster_solver.h"

#include "rigid/solver/border.h"
#include "rigid/solver/clusters.h"
#include "rigid/solver/solver.h"

#include <string.h>

enum {
    /* Islands that are too large mostly stay so, and finding that out is not free. */
    STEPS_BETWEEN_TRIES = 64
};

typedef struct job {
    const p2_layout *world;
    const p2_cluster *cluster;
    p2_cluster_copy *copy;
} job;

static p2_bundle *source_at(const job *work, size_t number) {
    return &work->world->bundles.items[work->cluster->sources[number]];
}

static int32_t *places_of(const job *work, size_t source) {
    return work->copy->places.items + source * work->world->bundle_size;
}

/* ---- Copying in ---- */

static bool make_room(const job *work) {
    p2_cluster_copy *copy = work->copy;
    size_t slots = work->cluster->source_count * work->world->bundle_size;
    size_t links = 1; /* the blank one */
    for (size_t i = 0; i < work->cluster->source_count; i++) {
        const p2_bundle *source = source_at(work, i);
        links += source->constraints.contacts.links.count + source->border_links.count;
    }
    return p2_array_reserve(&copy->places, slots) &&
           p2_slots_reserve(&copy->slots, slots + P2_BLOCK_LANES) &&
           p2_array_reserve(&copy->origins, links) &&
           p2_array_reserve(&copy->bundle.pairs, links) &&
           p2_array_reserve(&copy->bundle.manifolds, links) &&
           p2_array_reserve(&copy->bundle.outcomes, links) &&
           p2_array_reserve(&copy->bundle.constraints.contacts.links, links) &&
           p2_array_reserve(&copy->bundle.border_links, links);
}

static void choose_bodies(const job *work) {
    const p2_bundle *home = source_at(work, 0);
    int32_t *chosen = work->copy->slots.body;
    int32_t count = 0;
    for (size_t i = 0; i < work->cluster->source_count; i++) {
        const p2_bundle *source = source_at(work, i);
        int32_t *place = places_of(work, i);
        for (size_t slot = source->first_slot, end = p2_end_of_bodies(work->world, source);
             slot < end; slot++) {
            bool belongs = p2_bundle_holds(home, p2_island_root(&work->world->clusters, slot));
            *place++ = belongs ? count : P2_NONE;
            chosen[count] = (int32_t)slot;
            count += belongs;
        }
    }
    work->copy->slots.count = (size_t)count;
}

static void copy_bodies(p2_slots *copies, const p2_slots *slots) {
    for (size_t i = 0; i < copies->count; i++) {
        int32_t slot = copies->body[i];
        copies->solver.velocity[i] = slots->solver.velocity[slot];
        copies->solver.travel[i] = slots->solver.travel[slot];
        copies->solver.inverse_mass[i] = slots->solver.inverse_mass[slot];
        copies->load[i] = slots->load[slot];
        copies->damping[i] = slots->damping[slot];
    }
}

/* For the bodies that it has, and no contacts yet. */
static void lay_out(p2_cluster_copy *copy, const p2_layout *world) {
    p2_bundle *bundle = &copy->bundle;
    p2_contact_set *contacts = &bundle->constraints.contacts;
    p2_layout *layout = &copy->layout;
    bundle->end_slot = p2_round_up(copy->slots.count, P2_BLOCK_LANES);
    bundle->constraints.idle_slot = layout->border.idle_slot = (int32_t)bundle->end_slot;
    bundle->pairs.count = bundle->border_links.count = contacts->links.count = 0;
    contacts->pairs = bundle->pairs.items;
    contacts->manifolds = bundle->manifolds.items;
    contacts->outcomes = bundle->outcomes.items;
    contacts->max_slide = layout->border.contacts.max_slide = 0;
    layout->slots = &copy->slots;
    layout->step = world->step;
    layout->kernels = world->kernels;
    layout->tuning = world->tuning;
    layout->tuning.age =
        world->tuning.age == P2_CONTACTS_NEW ? P2_CONTACTS_NEW : P2_CONTACTS_IN_MANIFOLDS;
    layout->bundles.items = bundle;
    layout->bundle_count = 1;
    layout->first_copy_slot = bundle->end_slot + 1;
    p2_slots_clear(&copy->slots, copy->slots.count, layout->first_copy_slot - copy->slots.count);
}

/* For a slot of any of the sources, or an idle one. */
static int32_t find_place(const job *work, int32_t slot) {
    for (size_t i = 0; i < work->cluster->source_count; i++) {
        const p2_bundle *source = source_at(work, i);
        if (p2_bundle_holds(source, slot)) {
            return places_of(work, i)[(size_t)slot - source->first_slot];
        }
    }
    return work->copy->bundle.constraints.idle_slot;
}

/* Appends to `copies` those of a source's links that are the cluster's. */
static void choose_contacts(const job *work, size_t number, const p2_link_array *links,
                            p2_link_array *copies) {
    const p2_bundle *source = source_at(work, number);
    const int32_t *places = places_of(work, number);
    const size_t first = source->first_slot;
    p2_bundle *bundle = &work->copy->bundle;
    for (size_t i = 0, count = links->count; i < count; i++) {
        const p2_link *link = &links->items[i];
        int32_t a = places[(size_t)link->slot_a - first];
        if (a == P2_NONE) {
            continue;
        }
        int32_t b = p2_bundle_holds(source, link->slot_b) ? places[(size_t)link->slot_b - first]
                                                          : find_place(work, link->slot_b);
        p2_contact_origin origin = {&source->pairs.items[link->pair],
                                    &source->manifolds.items[link->pair],
                                    p2_outcome_of(work->world, source, link->pair)};
        size_t pair = bundle->pairs.count++;
        work->copy->origins.items[pair] = origin;
        copies->items[copies->count++] = (p2_link){(int32_t)pair, a, b};
    }
}

/* These come from memory, and with gaps that defeat the processor's own prefetching. */
static void copy_contacts(p2_bundle *bundle, const p2_contact_origin *origins) {
    const size_t lead = 48;
    p2_pair *pairs = bundle->pairs.items;
    p2_manifold *manifolds = bundle->manifolds.items;
    uint32_t flags = 0;
    for (size_t i = 0, count = bundle->pairs.count; i < count; i++) {
        if (i + lead < count) {
            __builtin_prefetch(origins[i + lead].pair);
            __builtin_prefetch(origins[i + lead].manifold);
        }
        pairs[i] = *origins[i].pair;
        manifolds[i] = *origins[i].manifold;
        flags |= origins[i].pair->flags;
    }
    bundle->constraints.contacts.flags = flags;
    bundle->constraints.contacts.blank_pair = (int32_t)bundle->pairs.count;
}

static void copy_in(const job *work) {
    p2_bundle *bundle = &work->copy->bundle;
    choose_bodies(work);
    copy_bodies(&work->copy->slots, work->world->slots);
    lay_out(work->copy, work->world);
    for (size_t i = 0; i < work->cluster->source_count; i++) {
        const p2_bundle *source = source_at(work, i);
        choose_contacts(work, i, &source->constraints.contacts.links,
                        &bundle->constraints.contacts.links);
        choose_contacts(work, i, &source->border_links, &bundle->border_links);
    }
    copy_contacts(bundle, work->copy->origins.items);
}

/* ---- Copying back ---- */

static void return_bodies(const p2_slots *copies, const p2_slots *slots) {
    for (size_t i = 0; i < copies->count; i++) {
        int32_t slot = copies->body[i];
        slots->solver.velocity[slot] = copies->solver.velocity[i];
        slots->solver.travel[slot] = copies->solver.travel[i];
        slots->load[slot] = copies->load[i];
        slots->earlier_velocity[slot] = copies->earlier_velocity[i];
        slots->status[slot] = copies->status[i];
    }
}

static void return_contacts(p2_cluster_copy *copy) {
    const p2_bundle *bundle = &copy->bundle;
    p2_border_hand_back(&copy->layout, &copy->bundle);
    for (size_t i = 0; i < bundle->pairs.count; i++) {
        p2_contact_origin origin = copy->origins.items[i];
        origin.pair->impulses = bundle->pairs.items[i].impulses;
        if (copy->layout.tuning.caching) {
            memcpy(origin.manifold->cached_gap, bundle->manifolds.items[i].cached_gap,
                   sizeof origin.manifold->cached_gap);
        }
        if (origin.outcome) {
            *origin.outcome = bundle->outcomes.items[i];
        }
    }
}

/* ---- Solving ---- */

static void solve_cluster(void *context, size_t index, int worker) {
    const p2_layout *layout = context;
    p2_bundle *home = &layout->bundles.items[index];
    p2_cluster_copy *copy = &layout->clusters.copies.items[worker];
    const job work = {layout, &layout->clusters.all.items[index], copy};
    if (!p2_bundle_check(home, make_room(&work))) {
        return;
    }
    copy_in(&work);
    if (p2_bundle_check(home, p2_solve(&copy->layout) && !copy->bundle.failed)) {
        return_bodies(&copy->slots, layout->slots);
        return_contacts(copy);
        home->constraints.contacts.max_slide = p2_max(copy->bundle.constraints.contacts.max_slide,
                                                      copy->layout.border.contacts.max_slide);
    }
}

static bool solve_clusters(p2_layout *layout) {
    p2_clusters *clusters = &layout->clusters;
    if (!p2_array_extend(&clusters->copies, p2_pool_size(layout->pool))) {
        return false;
    }
    layout->border.contacts.links.count = 0;
    p2_profile_mark(layout->profile, "solve border", false);
    bool succeeded = p2_run_bundles(layout, solve_cluster, layout);
    p2_profile_mark(layout->profile, "solve", true);
    return succeeded;
}

/* Joints lie in blocks that name the world's slots. Hubs, the direct solver, fields and accounts
 * work on all bodies between passes. And how often bounces and the classic solver's corrections are
 * repeated depends on what else is in the bundle. */
static bool are_islands_independent(const p2_layout *layout) {
    uint32_t flags = 0;
    P2_EACH_BUNDLE (layout, bundle) {
        flags |= bundle->constraints.contacts.flags;
    }
    return !layout->has_joints && layout->hubs.count == 0 && layout->direct.count == 0 &&
           !layout->update_loads && !layout->after_substep && !(flags & P2_PAIR_BOUNCY) &&
           !layout->step->classic;
}

bool p2_solve_by_clusters(p2_layout *layout) {
    p2_clusters *clusters = &layout->clusters;
    bool links_stand = clusters->in_use && layout->tuning.age == P2_CONTACTS_IN_ROWS;
    clusters->steps_to_wait -= clusters->steps_to_wait > 0;
    clusters->in_use = layout->slots->count >= clusters->fewest_bodies &&
                       clusters->steps_to_wait == 0 && are_islands_independent(layout);
    if (clusters->in_use && !links_stand) {
        p2_clustering result = p2_clusters_find(layout);
        if (result == P2_CLUSTERS_LACK_MEMORY) {
            return false;
        }
        clusters->in_use = result == P2_CLUSTERS_FOUND;
        clusters->steps_to_wait = clusters->in_use ? 0 : STEPS_BETWEEN_TRIES;
    }
    if (clusters->in_use) {
        return solve_clusters(layout);
    }
    if (links_stand) {
        layout->tuning.age = P2_CONTACTS_IN_MANIFOLDS; /* the last step left no rows */
    }
    return p2_solve(layout);
}
