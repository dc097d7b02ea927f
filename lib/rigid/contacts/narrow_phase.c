#include "rigid/contacts/narrow_phase.h"

#include "rigid/contacts/flat_impacts.h"
#include "rigid/contacts/ghosts.h"
#include "rigid/contacts/let_through.h"
#include "rigid/contacts/manifold_kernels.h"
#include "rigid/solver/depenetration.h"

#include <string.h>

/* Whether an awake part meets a sleeping one in this step. */
static bool disturbs(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold) {
    p2_velocity velocity = layout->slots->solver.velocity[pair->slot_a];
    p2_inverse_mass inverse_mass = layout->slots->solver.inverse_mass[pair->slot_a];
    if (inverse_mass.linear == 0 && !p2_is_moving(velocity)) {
        return false;
    }
    float dt = layout->step->dt;
    p2_vec2 linear = p2_add_scaled((p2_vec2){velocity.x, velocity.y},
                                   inverse_mass.gravity_scale * dt, layout->step->gravity);
    for (int i = 0; i < 2; i++) {
        float closing = p2_dot(manifold->normal, linear) + manifold->arm_a[i] * velocity.omega;
        if (manifold->gap[i] - p2_max(closing, 0) * dt < layout->step->slop / 2) {
            return true;
        }
    }
    return false;
}

/* One that reaches a sleeper, a hub or another bundle. */
static void link_unusual_pair(const p2_layout *layout, p2_bundle *bundle, p2_link link) {
    const p2_pair *pair = &bundle->pairs.items[link.pair];
    const int32_t *hub = layout->slots->hub;
    bool fits = true;
    if (pair->flags & P2_PAIR_ASLEEP) {
        bundle->near_sleeper = true;
        const p2_manifold *manifold = &bundle->manifolds.items[link.pair];
        fits =
            !disturbs(layout, pair, manifold) ||
            p2_array_push(&bundle->bodies_to_wake, layout->proxies.all.items[pair->proxy_b].body);
    } else if (hub[link.slot_a] != P2_NONE || hub[link.slot_b] != P2_NONE) {
        fits = p2_array_push(&bundle->hub_links, link);
    } else {
        fits = p2_array_push(&bundle->border_links, link);
    }
    p2_bundle_check(bundle, fits);
}

static void link_live_pairs(const p2_layout *layout, p2_bundle *bundle) {
    p2_contact_set *set = &bundle->constraints.contacts;
    p2_pair *pairs = bundle->pairs.items;
    p2_link *links = set->links.items;
    const int32_t *hub = layout->slots->hub;
    const int32_t idle_slot = bundle->constraints.idle_slot;
    const uint32_t first_slot = (uint32_t)bundle->first_slot;
    const uint32_t slot_count = (uint32_t)bundle->end_slot - first_slot;
    const bool has_hubs = layout->hubs.count > 0;
    const float deep = layout->step->classic ? -P2_FAR : -P2_EMBEDDED_DEPTH * layout->step->slop;
    size_t count = 0;
    uint32_t flags = 0;
    for (int32_t i = 0; i < (int32_t)bundle->pairs.count; i++) {
        p2_pair *pair = &pairs[i];
        /* Whether a pair is live is hard to predict, so the usual cases take no branch on it. */
        uint32_t live = p2_manifold_is_live(&bundle->manifolds.items[i]);
        bool rests = pair->slot_b == P2_NONE;
        p2_link link = {i, pair->slot_a, rests ? idle_slot : pair->slot_b};
        uint32_t unusual = (!rests & ((uint32_t)link.slot_b - first_slot >= slot_count)) |
                           ((pair->flags & P2_PAIR_ASLEEP) != 0);
        if (has_hubs) {
            unusual |= (hub[link.slot_a] & hub[link.slot_b]) != P2_NONE;
        }
        /* A pair that is not live loses its warm start. */
        uint64_t impulses[2];
        memcpy(impulses, &pair->impulses, sizeof impulses);
        impulses[0] &= -(uint64_t)live;
        impulses[1] &= -(uint64_t)live;
        memcpy(&pair->impulses, impulses, sizeof impulses);
        flags |= pair->flags & -live;
        links[count] = link;
        count += live & ~unusual;
        if (live & unusual) {
            link_unusual_pair(layout, bundle, link);
        }
        bool born_deep = (p2_min_gap(&bundle->manifolds.items[i]) < deep) & (impulses[0] == 0);
        if (born_deep | ((pair->flags & P2_PAIR_EMBEDDED) != 0)) {
            p2_bundle_check(bundle, p2_array_push(&bundle->deep_pairs, i));
        }
    }
    set->links.count = count;
    set->flags = flags;
}

static void collide_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_layout *layout = context;
    p2_bundle *bundle = &layout->bundles.items[index];
    p2_contact_set *set = &bundle->constraints.contacts;
    p2_manifold_job job = {layout->proxies.placements.items,
                           layout->proxies.corners.items,
                           bundle->pairs.items,
                           bundle->manifolds.items,
                           layout->step->slop,
                           !layout->step->classic};
    if (layout->tuning.age == P2_CONTACTS_NEW) {
        layout->kernels.manifold->round(&job, &bundle->round_pairs);
        layout->kernels.manifold->polygon(&job, &bundle->polygon_pairs);
        p2_let_through(layout, bundle);
        p2_drop_ghosts(layout, bundle);
        p2_merge_flat_impacts(layout, bundle);
    }
    bundle->near_sleeper = false;
    bundle->deep_pairs.count = 0;
    bundle->border_links.count = bundle->hub_links.count = bundle->bodies_to_wake.count = 0;
    set->pairs = bundle->pairs.items;
    set->manifolds = bundle->manifolds.items;
    set->blank_pair = (int32_t)bundle->pairs.count;
    if (p2_bundle_check(bundle, p2_array_reserve(&set->links, bundle->pairs.count + 1))) {
        link_live_pairs(layout, bundle);
    }
}

/* The solver never sees a pair with a sleeper, so nothing happens at it. */
static void leave_sleepers_alone(const p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->piece_pairs.count; i++) {
        int32_t pair = bundle->piece_pairs.items[i];
        if (bundle->pairs.items[pair].flags & P2_PAIR_ASLEEP) {
            bundle->outcomes.items[pair] =
                (p2_contact_outcome){.gap = p2_min_gap(&bundle->manifolds.items[pair])};
        }
    }
}

bool p2_open_outcomes(p2_layout *layout) {
    for (size_t i = 0; i < layout->bundle_count && layout->tuning.wants_outcomes; i++) {
        p2_bundle *bundle = &layout->bundles.items[i];
        if (!p2_array_reserve(&bundle->outcomes, bundle->pairs.count + 1)) {
            return false;
        }
        bundle->constraints.contacts.outcomes = bundle->outcomes.items;
        if (bundle->near_sleeper) {
            leave_sleepers_alone(bundle);
        }
    }
    return true;
}

bool p2_narrow_phase_update(p2_layout *layout) {
    bool succeeded = p2_run_bundles(layout, collide_bundle, layout);
    p2_profile_mark(layout->profile, "collide", true);
    return succeeded;
}
