#include "rigid/solver/depenetration.h"

#include "base/hash.h"

#include <string.h>

/* In m/s, and as a share of its thickness in a step, so that it is not pushed through a wall. */
#define MAX_SEPARATING_SPEED 2.0F
#define MAX_SHARE_OF_THICKNESS 0.5F

/* In slops: how deep a body may be pushed into a bystander, whose contact then moves it aside. */
#define MAX_INTRUSION 4
/* The solver is shown this many times the overlap that the contact's last load explains. */
#define OVERLOAD 4

enum {
    PASSES = 4
};

/* How deep their motion may have brought them. The approach may have ended in an impact already. */
static float depth_by_motion(const p2_layout *layout, const p2_pair *pair,
                             const p2_manifold *manifold) {
    const p2_velocity *velocities = layout->slots->solver.velocity;
    p2_velocity a = velocities[pair->slot_a];
    p2_velocity b = pair->slot_b == P2_NONE ? (p2_velocity){0} : velocities[pair->slot_b];
    int deeper = manifold->gap[1] < manifold->gap[0];
    float approach = p2_dot(manifold->normal, (p2_vec2){a.x - b.x, a.y - b.y}) +
                     manifold->arm_a[deeper] * a.omega - manifold->arm_b[deeper] * b.omega;
    float speeds = p2_length((p2_vec2){a.x, a.y}) + p2_length((p2_vec2){b.x, b.y});
    return layout->step->dt * (2 * p2_max(approach, 0) + speeds);
}

/* Moving such a body alone would open its joints. */
static bool is_jointed(const p2_layout *layout, int32_t slot) {
    return slot != P2_NONE && layout->has_joints &&
           layout->direct.members.items[slot].kind != P2_LONE_BODY;
}

/* Once embedded, a pair stays so until it has all but separated. */
static bool is_embedded(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold) {
    const p2_time_step *step = layout->step;
    float depth = -p2_min_gap(manifold);
    if ((pair->flags & P2_PAIR_ASLEEP) || is_jointed(layout, pair->slot_a) ||
        is_jointed(layout, pair->slot_b)) {
        return false;
    }
    if (pair->flags & P2_PAIR_EMBEDDED) {
        return depth > step->slop / 2;
    }
    return depth > P2_EMBEDDED_DEPTH * step->slop + depth_by_motion(layout, pair, manifold);
}

/* How far this step has moved a body to separate it. The solver has no use for `carry` yet. */
static p2_velocity *shift_of(const p2_slots *slots, int32_t slot) {
    return &slots->solver.carry[slot];
}

/* Bodies on one spot would all separate along one line, which is very slow for a crowd. So each
 * pair's normal is turned by up to 1/16 rad, by a hash of its parts. */
static p2_vec2 separating_direction(const p2_layout *layout, const p2_pair *pair,
                                    const p2_manifold *manifold) {
    const p2_placement *a = &layout->proxies.placements.items[pair->proxy_a];
    const p2_placement *b = &layout->proxies.placements.items[pair->proxy_b];
    if (a->center.x != b->center.x || a->center.y != b->center.y || pair->slot_b == P2_NONE) {
        return manifold->normal;
    }
    uint64_t own = layout->proxies.all.items[pair->proxy_a].serial;
    uint64_t noise = p2_hash_scramble(own << 32 | pair->serial_b) >> 56;
    float aside = (float)noise / 256 - 0.5F;
    return p2_normalize(p2_add_scaled(manifold->normal, aside / 8, p2_left(manifold->normal)));
}

static void limit_shift(const p2_layout *layout, int32_t slot) {
    p2_velocity *shift = shift_of(layout->slots, slot);
    float most =
        p2_max(MAX_SHARE_OF_THICKNESS * layout->slots->extents[slot].thickness, layout->step->slop);
    float share = most / p2_max(p2_length((p2_vec2){shift->x, shift->y}), most);
    *shift = (p2_velocity){share * shift->x, share * shift->y, 0, 0};
}

/* Nonlinear Gauss-Seidel. The other contacts of these bodies only hold them back. */
static void push_apart(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold) {
    const p2_slots *slots = layout->slots;
    bool embedded = pair->flags & P2_PAIR_EMBEDDED;
    const int32_t ends[2] = {pair->slot_a, pair->slot_b};
    p2_inverse_mass inverse[2] = {0};
    p2_velocity still = {0};
    const p2_velocity *shifts[2] = {&still, &still};
    for (int end = 0; end < 2; end++) {
        if (ends[end] != P2_NONE && slots->marks[ends[end]]) {
            inverse[end] = slots->solver.inverse_mass[ends[end]];
            shifts[end] = shift_of(slots, ends[end]);
        }
    }
    p2_vec2 normal = embedded ? separating_direction(layout, pair, manifold) : manifold->normal;
    float mobility = inverse[0].linear + inverse[1].linear;
    float gap = p2_min_gap(manifold);
    float most = MAX_SEPARATING_SPEED * layout->step->units_per_meter * layout->step->dt;
    float separated =
        p2_dot(normal, (p2_vec2){shifts[1]->x - shifts[0]->x, shifts[1]->y - shifts[0]->y});
    bool yields = ends[1] != P2_NONE && p2_slot_is_dynamic(slots, ends[0]) &&
                  p2_slot_is_dynamic(slots, ends[1]);
    float wanted = embedded ? p2_min(-gap, most)
                            : -p2_max(gap + (yields ? MAX_INTRUSION * layout->step->slop : 0), 0);
    for (int end = 0; end < 2 && mobility > 0 && separated < wanted; end++) {
        float share = (end == 0 ? -inverse[0].linear : inverse[1].linear) / mobility;
        if (share != 0) {
            shift_of(slots, ends[end])->x += share * (wanted - separated) * normal.x;
            shift_of(slots, ends[end])->y += share * (wanted - separated) * normal.y;
        }
    }
}

/* Leaves only the embedded ones in `deep_pairs`, and returns whether there are any. */
static bool mark_embedded(const p2_layout *layout, p2_bundle *bundle) {
    p2_int_array *deep = &bundle->deep_pairs;
    size_t kept = 0;
    for (size_t i = 0; i < deep->count; i++) {
        int32_t index = deep->items[i];
        p2_pair *pair = &bundle->pairs.items[index];
        bool embedded = is_embedded(layout, pair, &bundle->manifolds.items[index]);
        pair->flags =
            (pair->flags & ~(uint32_t)P2_PAIR_EMBEDDED) | (embedded ? P2_PAIR_EMBEDDED : 0U);
        deep->items[kept] = index;
        kept += embedded;
    }
    deep->count = kept;
    return kept > 0;
}

/* In the slots' `marks`. */
static void mark_bodies(const p2_layout *layout, const p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->deep_pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[bundle->deep_pairs.items[i]];
        for (int end = 0; end < 2; end++) {
            int32_t slot = end == 0 ? pair->slot_a : pair->slot_b;
            if (slot != P2_NONE) {
                layout->slots->marks[slot] = 1;
                *shift_of(layout->slots, slot) = (p2_velocity){0};
            }
        }
    }
}

/* The solver sees, after the shifts, only somewhat more overlap than the contact's load needs. So
 * bodies that are held together are pushed ever harder, and free ones hardly at all. */
static bool hide_overlap(const p2_layout *layout, p2_bundle *bundle, int32_t index) {
    const p2_pair *pair = &bundle->pairs.items[index];
    p2_manifold *manifold = &bundle->manifolds.items[index];
    p2_velocity a = *shift_of(layout->slots, pair->slot_a);
    p2_velocity b =
        pair->slot_b == P2_NONE ? (p2_velocity){0} : *shift_of(layout->slots, pair->slot_b);
    float separated = p2_dot(manifold->normal, (p2_vec2){b.x - a.x, b.y - a.y});
    const p2_inverse_mass *inverse = layout->slots->solver.inverse_mass;
    float mobility =
        inverse[pair->slot_a].linear + (pair->slot_b == P2_NONE ? 0 : inverse[pair->slot_b].linear);
    float load = p2_normal_impulse(pair);
    float sag = layout->tuning.compliance * mobility * load / layout->tuning.bias_rate;
    float shown = OVERLOAD * sag + layout->step->slop / 4;
    p2_hidden_overlap hidden = {index, {manifold->gap[0], manifold->gap[1]}};
    for (int i = 0; i < 2; i++) {
        manifold->gap[i] = p2_max(manifold->gap[i], -separated - shown);
    }
    return p2_array_push(&bundle->hidden_overlaps, hidden);
}

/* Into the bundle's `found.ids`. */
static void find_pairs_of_marked(void *context, size_t index, int worker) {
    (void)worker;
    const p2_layout *layout = context;
    p2_bundle *bundle = &layout->bundles.items[index];
    const int32_t *marked = layout->slots->marks;
    bundle->found.ids.count = 0;
    for (int32_t i = 0; i < (int32_t)bundle->pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[i];
        bool moves = marked[pair->slot_a] || (pair->slot_b != P2_NONE && marked[pair->slot_b]);
        if (moves && p2_manifold_is_live(&bundle->manifolds.items[i])) {
            p2_bundle_check(bundle, p2_array_push(&bundle->found.ids, i));
        }
    }
}

static bool list_pairs_of_marked(p2_layout *layout) {
    layout->depenetration_pairs.count = 0;
    p2_profile_mark(layout->profile, "wake and plan", false);
    bool succeeded = p2_run_bundles(layout, find_pairs_of_marked, layout);
    p2_profile_mark(layout->profile, "collide", true);
    P2_EACH_BUNDLE (layout, bundle) {
        for (size_t i = 0; i < bundle->found.ids.count && succeeded; i++) {
            int32_t index = bundle->found.ids.items[i];
            p2_depenetration_pair near = {&bundle->pairs.items[index],
                                          &bundle->manifolds.items[index]};
            succeeded = p2_array_push(&layout->depenetration_pairs, near);
        }
    }
    return succeeded;
}

static void push_all_apart(const p2_layout *layout, bool from_resting_alone) {
    for (size_t i = 0; i < layout->depenetration_pairs.count; i++) {
        p2_depenetration_pair near = layout->depenetration_pairs.items[i];
        if (!from_resting_alone || near.pair->slot_b == P2_NONE) {
            push_apart(layout, near.pair, near.manifold);
        }
    }
}

/* Contacts with resting bodies come last, so that nothing is left in the ground. */
static void move_marked(const p2_layout *layout) {
    const p2_slots *slots = layout->slots;
    for (int pass = 0; pass < PASSES; pass++) {
        push_all_apart(layout, false);
    }
    push_all_apart(layout, true);
    for (int32_t slot = 0; slot < (int32_t)slots->count; slot++) {
        if (slots->marks[slot]) {
            limit_shift(layout, slot);
            slots->solver.travel[slot].x += shift_of(slots, slot)->x;
            slots->solver.travel[slot].y += shift_of(slots, slot)->y;
        }
    }
}

bool p2_depenetrate(p2_layout *layout) {
    layout->has_embedded = false;
    P2_EACH_BUNDLE (layout, bundle) {
        bundle->hidden_overlaps.count = 0;
        layout->has_embedded |=
            layout->tuning.age == P2_CONTACTS_NEW && mark_embedded(layout, bundle);
    }
    if (!layout->has_embedded) {
        return true;
    }
    memset(layout->slots->marks, 0, layout->slots->count * sizeof *layout->slots->marks);
    P2_EACH_BUNDLE (layout, bundle) {
        mark_bodies(layout, bundle);
    }
    bool succeeded = list_pairs_of_marked(layout);
    move_marked(layout);
    P2_EACH_BUNDLE (layout, bundle) {
        for (size_t i = 0; i < bundle->deep_pairs.count && succeeded; i++) {
            succeeded = hide_overlap(layout, bundle, bundle->deep_pairs.items[i]);
        }
    }
    return succeeded;
}

void p2_reveal_overlaps(const p2_layout *layout, p2_bundle *bundle) {
    for (size_t i = 0; layout->has_embedded && i < bundle->hidden_overlaps.count; i++) {
        const p2_hidden_overlap *hidden = &bundle->hidden_overlaps.items[i];
        p2_manifold *manifold = &bundle->manifolds.items[hidden->pair];
        p2_contact_outcome *outcome = p2_outcome_of(layout, bundle, hidden->pair);
        if (outcome) {
            outcome->gap += p2_min(hidden->gap[0], hidden->gap[1]) - p2_min_gap(manifold);
        }
        manifold->gap[0] = hidden->gap[0];
        manifold->gap[1] = hidden->gap[1];
    }
}
