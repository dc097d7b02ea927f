#include "rigid/direct/plan.h"

#include "rigid/arrays.h"
#include "rigid/direct/island.h"
#include "rigid/direct/loading.h"
#include "rigid/direct/mechanisms.h"
#include "rigid/direct/needs.h"
#include "rigid/direct/pack.h"
#include "rigid/joint_ends.h"
#include "rigid/solver/joint_schedule.h"

#include <string.h>

/* A unit is a direct mechanism, or any other body. The active set of a tumbling pile takes a
 * thousand times as long to find as the lanes' answer, so an island must be small or slender: a
 * column or an arch has about one contact for each body, and a pile two or three. */
enum {
    MAX_SMALL_UNITS = 16,
    MAX_JOINTED_UNITS = 6, /* such an island is direct in every step, not just at a bounce */
    MAX_LOOSE_UNITS = 128,
    MAX_SLENDER_UNITS = 1024,
    SPARE_CONTACTS = 4
};

/* As an acceleration, in slops a second squared: g / 100. Rounding alone gives less. */
#define LEAST_LOAD 20

/* The ways in which bodies that cannot yield push on an island. */
enum {
    LEFT = 1,
    RIGHT = 2,
    DOWN = 4,
    UP = 8
};

/* A need is found for the body that owns the contact, which may be kinematic. */
static void count_contact(const p2_layout *layout, const p2_bundle *bundle, p2_link link) {
    const p2_slots *slots = layout->slots;
    p2_island_member *members = layout->direct.members.items;
    bool moves_a = p2_slot_is_dynamic(slots, link.slot_a);
    bool moves_b = p2_slot_is_dynamic(slots, link.slot_b);
    if (moves_a && moves_b) {
        p2_unite(members, link.slot_a, link.slot_b);
    }
    p2_island_member *moved = &members[moves_a || !moves_b ? link.slot_a : link.slot_b];
    moved->contact_count++;
    float impulse = p2_normal_impulse(&bundle->pairs.items[link.pair]);
    float mobility = slots->solver.inverse_mass[link.slot_a].linear +
                     slots->solver.inverse_mass[link.slot_b].linear;
    moved->loaded_count += impulse * mobility > LEAST_LOAD * layout->step->slop * layout->step->h;
    if (moves_a != moves_b && impulse > 0) {
        const float mostly = 0.6F;
        p2_vec2 push = p2_scale(moves_a ? -1 : 1, bundle->manifolds.items[link.pair].normal);
        moved->pushes |= (push.x > mostly ? RIGHT : 0) | (push.x < -mostly ? LEFT : 0) |
                         (push.y > mostly ? UP : 0) | (push.y < -mostly ? DOWN : 0);
    }
    moved->need = members[link.slot_a].need > moved->need ? members[link.slot_a].need : moved->need;
}

static void count_contacts(const p2_layout *layout, p2_bundle *bundle, int list) {
    const p2_link_array *links = p2_links_of(bundle, list);
    for (size_t i = 0; i < links->count; i++) {
        count_contact(layout, bundle, links->items[i]);
    }
}

static void reset_members(void *context, size_t index, int worker) {
    (void)worker;
    const p2_layout *layout = &((const p2_world *)context)->layout;
    const p2_bundle *bundle = &layout->bundles.items[index];
    for (size_t slot = bundle->first_slot; slot < p2_end_of_bodies(layout, bundle); slot++) {
        p2_island_member *member = &layout->direct.members.items[slot];
        /* A mechanism that begins in an earlier bundle is joined up later. */
        member->parent =
            (size_t)member->mechanism < bundle->first_slot ? (int32_t)slot : member->mechanism;
        member->unit_count = member->loaded_count = 0;
        member->contact_count = member->kind == P2_DAMPED_MECHANISM; /* its hinge counts as one */
        member->need = (p2_need)layout->slots->marks[slot];
        member->has_joints = member->refused = false;
        member->pushes = 0;
        member->island = P2_NONE;
    }
}

/* The first list of links has those within the bundle. */
static void join_within_bundle(void *context, size_t index, int worker) {
    const p2_layout *layout = &((const p2_world *)context)->layout;
    reset_members(context, index, worker);
    count_contacts(layout, &layout->bundles.items[index], 0);
}

static void join_across_bundles(const p2_layout *layout, bool by_contacts) {
    const p2_joint_set *border = &layout->border.joints;
    p2_island_member *members = layout->direct.members.items;
    for (size_t slot = layout->bundle_size; border->joints.count > 0 && slot < layout->slots->count;
         slot++) {
        if ((size_t)members[slot].mechanism != slot) {
            p2_unite(members, (int32_t)slot, members[slot].mechanism);
        }
    }
    P2_EACH_BUNDLE (layout, bundle) {
        for (int list = 1; list < P2_LINK_LISTS && by_contacts; list++) {
            count_contacts(layout, bundle, list);
        }
    }
}

/* Without `by_contacts`, each mechanism and each other body is an island. */
static void find_islands(p2_world *world, bool by_contacts) {
    const p2_slots *slots = &world->slots;
    p2_island_member *members = world->layout.direct.members.items;
    p2_each_bundle_to_lay_out(world, by_contacts ? join_within_bundle : reset_members);
    join_across_bundles(&world->layout, by_contacts);
    for (int32_t slot = 0; slot < (int32_t)slots->count; slot++) {
        p2_island_member *member = &members[slot];
        p2_island_member *root = &members[member->parent = members[member->parent].parent];
        bool direct = member->kind == P2_DIRECT_MECHANISM;
        p2_need need =
            direct && member->need == P2_NEEDS_NOTHING ? P2_NEEDS_PRECISION : member->need;
        root->need = need > root->need ? need : root->need;
        root->unit_count += !direct || member->mechanism == slot;
        root->contact_count += root == member ? 0 : member->contact_count;
        root->loaded_count += root == member ? 0 : member->loaded_count;
        root->pushes |= member->pushes;
        root->has_joints |= member->kind != P2_LONE_BODY;
        root->refused |=
            member->kind == P2_DENSE_MECHANISM || (direct && p2_is_refused(slots, slot));
    }
}

/* Few of its contacts bear a load, as in a rack of balls, so its active set is cheap to find. */
static bool is_loose(const p2_island_member *root) {
    return !root->has_joints && root->unit_count <= MAX_LOOSE_UNITS &&
           4 * root->loaded_count < root->unit_count;
}

static bool is_too_large(const p2_island_member *root) {
    bool slender = root->unit_count <= MAX_SLENDER_UNITS &&
                   root->contact_count <= root->unit_count + SPARE_CONTACTS;
    int32_t small = MAX_SMALL_UNITS;
    if (root->need == P2_NEEDS_PRECISION && root->has_joints) {
        small = MAX_JOINTED_UNITS;
    } else if (root->need == P2_NEEDS_PRECISION && is_loose(root)) {
        small = MAX_LOOSE_UNITS;
    }
    return root->refused ||
           !(root->unit_count <= small || (slender && root->need == P2_NEEDS_STRENGTH));
}

/* It will not be small or slender any time soon. */
static bool is_pile(const p2_island_member *root) {
    if (is_loose(root)) {
        return false;
    }
    return 2 * root->contact_count > 3 * root->unit_count + 4 * SPARE_CONTACTS ||
           root->unit_count > MAX_SLENDER_UNITS;
}

/* The lanes get one bounce between two free bodies exactly right. And only soft contacts survive
 * being squeezed between bodies that cannot yield. */
static bool is_worth_solving(const p2_layout *layout, const p2_island_member *root) {
    if (root->need == P2_NEEDS_NOTHING || root->has_joints) {
        return root->need != P2_NEEDS_NOTHING;
    }
    bool squeezed = (~root->pushes & (LEFT | RIGHT)) == 0 || (~root->pushes & (DOWN | UP)) == 0;
    if (root->need == P2_NEEDS_STRENGTH && squeezed) {
        return false;
    }
    return root->contact_count > 1 || layout->step->substeps > P2_MAX_COARSE_SUBSTEPS;
}

static p2_direct_island *open_island(p2_direct_islands *direct, p2_island_member *leader) {
    if (leader->island != P2_NONE) {
        return &direct->all.items[leader->island];
    }
    if (!p2_array_extend(&direct->all, direct->count + 1)) {
        return NULL;
    }
    leader->island = (int32_t)direct->count++;
    p2_direct_island *island = &direct->all.items[leader->island];
    island->bodies.count = island->joints.count = island->contacts.count = 0;
    island->assembly.coupled = island->assembly.has_loops = false;
    return island;
}

static bool take_joints(p2_world *world, p2_direct_island *island, int32_t first_joint) {
    const int32_t *next = world->layout.direct.next_joints.items;
    for (int32_t id = first_joint; id != P2_NONE; id = next[id]) {
        p2_joint *joint = p2_joint_at(world, id);
        if (!p2_array_push(&island->joints,
                           (p2_island_joint){joint->serial, joint, joint->block, {0, 0}})) {
            return false;
        }
        if (joint->block) {
            joint->memory = p2_joint_memory_of(joint);
            p2_joint_silence(joint->entry->type, joint->block, joint->lane);
            joint->block = NULL;
            world->layout.direct.need_fresh_contacts = true;
        }
    }
    return true;
}

static bool take_bodies(p2_world *world) {
    p2_direct_islands *direct = &world->layout.direct;
    p2_island_member *members = direct->members.items;
    for (int32_t slot = 0; slot < (int32_t)world->slots.count; slot++) {
        p2_island_member *member = &members[slot];
        p2_island_member *root = &members[member->parent];
        bool whole = !is_too_large(root);
        if (!whole && is_pile(root) && world->layout.tuning.age == P2_CONTACTS_NEW) {
            p2_refuse_need(&world->slots, slot);
        }
        if (!p2_slot_is_dynamic(&world->slots, slot) || !is_worth_solving(&world->layout, root) ||
            !(whole || member->kind == P2_DIRECT_MECHANISM)) {
            continue;
        }
        p2_island_member *leader = whole ? root : &members[member->mechanism];
        p2_direct_island *island = open_island(direct, leader);
        if (!island) {
            return false;
        }
        member->island = leader->island;
        island->assembly.has_loops |= member->has_loops;
        p2_island_body body = {.serial = world->slots.identity[slot].serial, .slot = slot};
        if (!p2_array_push(&island->bodies, body) ||
            !take_joints(world, island, member->first_joint)) {
            return false;
        }
    }
    return true;
}

static int32_t island_of(const p2_layout *layout, int32_t slot) {
    return (size_t)slot < layout->slots->count ? layout->direct.members.items[slot].island
                                               : P2_NONE;
}

/* Returns the island that takes the contact, or P2_NONE. */
static int32_t claim(p2_layout *layout, p2_link link) {
    int32_t a = island_of(layout, link.slot_a);
    int32_t b = island_of(layout, link.slot_b);
    if (a == b || !p2_slot_is_dynamic(layout->slots, link.slot_b)) {
        return a;
    }
    if (!p2_slot_is_dynamic(layout->slots, link.slot_a)) {
        return b;
    }
    for (int end = 0; end < 2; end++) {
        if ((end == 0 ? a : b) != P2_NONE) {
            layout->direct.all.items[end == 0 ? a : b].assembly.coupled =
                layout->direct.any_coupled = true;
        }
    }
    return P2_NONE;
}

static bool take_contacts(p2_layout *layout, p2_bundle *bundle, p2_link_array *links) {
    size_t kept = 0;
    for (size_t i = 0; i < links->count; i++) {
        p2_link link = links->items[i];
        bool in_lanes =
            (island_of(layout, link.slot_a) & island_of(layout, link.slot_b)) == P2_NONE;
        int32_t island = in_lanes ? P2_NONE : claim(layout, link);
        if (island == P2_NONE) {
            links->items[kept++] = link;
            continue;
        }
        p2_pair *pair = &bundle->pairs.items[link.pair];
        uint64_t order = (uint64_t)layout->proxies.all.items[pair->proxy_a].serial << 32;
        p2_island_contact contact = {order | pair->serial_b,
                                     pair,
                                     &bundle->manifolds.items[link.pair],
                                     p2_outcome_of(layout, bundle, link.pair),
                                     {0, 0}};
        layout->direct.need_fresh_contacts = true;
        if (!p2_array_push(&layout->direct.all.items[island].contacts, contact)) {
            return false;
        }
    }
    links->count = kept;
    return true;
}

/* Whether any mechanism is not known to be in a pile. */
static bool may_join_others(const p2_layout *layout) {
    for (int32_t slot = 0; slot < (int32_t)layout->slots->count; slot++) {
        if (!p2_is_refused(layout->slots, slot) &&
            layout->direct.members.items[slot].kind == P2_DIRECT_MECHANISM) {
            return true;
        }
    }
    return false;
}

static bool choose_islands(p2_world *world) {
    p2_layout *layout = &world->layout;
    p2_direct_islands *direct = &layout->direct;
    direct->count = 0;
    direct->any_coupled = direct->need_fresh_contacts = false;
    memset(world->slots.marks, 0, world->slots.count * sizeof *world->slots.marks);
    bool has_needs = layout->tuning.age == P2_CONTACTS_NEW && p2_find_needs(world);
    if (!has_needs && !direct->has_direct_mechanisms) {
        return true;
    }
    if (!p2_list_members(layout)) {
        return false;
    }
    find_islands(world, has_needs || may_join_others(layout));
    bool succeeded = take_bodies(world);
    P2_EACH_BUNDLE (layout, bundle) {
        for (int list = 0; list < P2_LINK_LISTS && direct->count > 0; list++) {
            succeeded = succeeded && take_contacts(layout, bundle, p2_links_of(bundle, list));
        }
    }
    return succeeded;
}

bool p2_direct_plan(p2_world *world) {
    if (world->step.classic) {
        return true;
    }
    bool succeeded = (world->layout.tuning.age == P2_CONTACTS_IN_ROWS || choose_islands(world)) &&
                     p2_direct_load(world);
    p2_profile_mark(world->layout.profile, "wake and plan", false);
    return succeeded;
}

void p2_direct_return_joints(p2_world *world) {
    const p2_direct_islands *direct = &world->layout.direct;
    for (size_t i = 0; i < direct->count && direct->has_damped_mechanisms; i++) {
        const p2_direct_island *island = &direct->all.items[i];
        for (size_t k = 0; k < island->joints.count; k++) {
            const p2_island_joint *joint = &island->joints.items[k];
            joint->record->block = joint->block;
            p2_joint_schedule_repack(world, joint->record->entry->joint);
        }
    }
}

void p2_direct_free(p2_direct_islands *direct) {
    for (size_t i = 0; i < direct->all.count; i++) {
        p2_direct_island *island = &direct->all.items[i];
        p2_array_free(&island->bodies);
        p2_array_free(&island->joints);
        p2_array_free(&island->contacts);
        p2_assembly_free(&island->assembly);
    }
    for (size_t i = 0; i < direct->pack_scratch.count; i++) {
        p2_pack_scratch_free(&direct->pack_scratch.items[i]);
    }
    p2_array_free(&direct->pack_scratch);
    p2_array_free(&direct->queue);
    p2_array_free(&direct->all);
    p2_array_free(&direct->members);
    p2_array_free(&direct->next_joints);
    p2_array_free(&direct->edges);
    p2_cholesky_free(&direct->matrix);
}
