#include "rigid/direct/mechanisms.h"

#include "rigid/motion.h"

/* A mechanism is dense if factorising it takes more products of blocks than this for each body. A
 * chain takes 1, a truss 3, and a square net about three times its side. */
enum {
    MAX_PRODUCTS_PER_BODY = 64,
    MAX_LOOPS_WORTH_TRYING = 4096
};

/* An iterated joint opens by 0.07 mm times the ratio of the mass that hangs from it to its own
 * effective mass. Under this ratio, a mechanism that hangs by any limb opens by a few slops. */
#define MAX_DAMPED_MASS_RATIO 256

p2_joint_losses p2_losses_of(const p2_joint_def *def) {
    bool has_motor = def->motor.enabled && def->motor.max_effort > 0;
    if (def->type == P2_JOINT_REVOLUTE && !def->spring.enabled && has_motor) {
        return def->motor.speed == 0 ? P2_BRAKED : P2_DAMPED;
    }
    bool has_damper =
        def->spring.enabled && (def->spring.damping_ratio > 0 || def->spring.damping > 0);
    return def->type == P2_JOINT_WHEEL && has_damper ? P2_DAMPED : P2_LOSSLESS;
}

static void join_bodies(p2_world *world) {
    p2_direct_islands *direct = &world->layout.direct;
    p2_island_member *members = direct->members.items;
    for (int32_t id = 0; id < (int32_t)world->joints.count; id++) {
        const p2_scheduled_joint *entry = p2_joint_at(world, id)->entry;
        for (int end = 0; entry && end < entry->end_count; end++) {
            if (p2_slot_is_dynamic(&world->slots, entry->slots[end])) {
                p2_unite(members, p2_moving_end(&world->slots, entry), entry->slots[end]);
            }
        }
    }
    for (int32_t slot = 0; slot < (int32_t)world->slots.count; slot++) {
        members[slot].mechanism = p2_forest_root(P2_FOREST_IN(members, parent), slot);
        members[slot].body = P2_NONE;
        members[members[slot].mechanism].body_count++;
    }
    for (int32_t id = (int32_t)world->joints.count; id-- > 0;) {
        const p2_scheduled_joint *entry = p2_joint_at(world, id)->entry;
        if (entry) {
            p2_island_member *root =
                &members[members[p2_moving_end(&world->slots, entry)].mechanism];
            direct->next_joints.items[id] = root->first_joint;
            root->first_joint = id;
        }
    }
}

static p2_vec2 arm_of(const p2_slots *slots, const p2_joint *joint, int end) {
    return p2_sub(end == 0 ? joint->def.local_anchor_a : joint->def.local_anchor_b,
                  slots->identity[joint->entry->slots[end]].local_center);
}

/* A wheel turns about its own centre, so it has no swing for iteration to get wrong. */
static bool is_axle(const p2_world *world, const p2_joint *joint) {
    const p2_joint_def *def = &joint->def;
    bool turns = def->type == P2_JOINT_WHEEL
                     ? p2_losses_of(def) == P2_DAMPED
                     : def->type == P2_JOINT_REVOLUTE && !def->spring.enabled;
    return turns && def->limit_restitution == 0 &&
           p2_length(arm_of(&world->slots, joint, 1)) < world->step.slop;
}

/* A ragdoll or a vehicle: a free tree of braked hinges and axles, whose links are alike. It has no
 * energy to keep, and iteration holds it together at a tenth of the cost. */
static bool is_damped(const p2_world *world, const p2_island_member *root) {
    const p2_slots *slots = &world->slots;
    p2_island_member *members = world->layout.direct.members.items;
    bool has_losses = false;
    float mass = 0;
    float most_mobile = 0;
    for (int32_t id = root->first_joint; id != P2_NONE;
         id = world->layout.direct.next_joints.items[id]) {
        const p2_joint *joint = p2_joint_at(world, id);
        p2_joint_losses losses = p2_losses_of(&joint->def);
        if (losses != P2_BRAKED && !is_axle(world, joint)) {
            return false;
        }
        has_losses |= losses != P2_LOSSLESS;
        float mobility = 0;
        for (int end = 0; end < 2; end++) {
            int32_t slot = joint->entry->slots[end];
            if (!p2_slot_is_dynamic(slots, slot)) {
                return false;
            }
            p2_vec2 arm = arm_of(slots, joint, end);
            /* Not the slot's, whose ballast lasts less long than the layout. */
            p2_inverse_mass inverse = p2_inverse_mass_of(p2_body_at(world, slots->body[slot]));
            mobility += inverse.linear + inverse.angular * p2_dot(arm, arm);
            /* Each body once. The count is free until islands are sought. */
            mass += members[slot].contact_count++ == 0 ? slots->traits[slot].mass : 0;
        }
        most_mobile = p2_max(mobility, most_mobile);
    }
    return has_losses && mass * most_mobile < MAX_DAMPED_MASS_RATIO;
}

/* Bodies are numbered as the joints come to them, so that their slots do not matter. */
static bool list_edges(p2_world *world, const p2_island_member *root) {
    p2_direct_islands *direct = &world->layout.direct;
    int32_t numbered = 0;
    direct->edges.count = 0;
    for (int32_t id = root->first_joint; id != P2_NONE; id = direct->next_joints.items[id]) {
        const p2_scheduled_joint *entry = p2_joint_at(world, id)->entry;
        int32_t bodies[P2_MAX_JOINT_ENDS];
        for (int end = 0, count = 0; end < entry->end_count; end++) {
            if (!p2_slot_is_dynamic(&world->slots, entry->slots[end])) {
                continue;
            }
            p2_island_member *member = &direct->members.items[entry->slots[end]];
            bodies[count] = member->body = member->body == P2_NONE ? numbered++ : member->body;
            for (int other = 0; other < count; other++) {
                if (!p2_array_push(&direct->edges, (p2_graph_edge){bodies[other], bodies[count]})) {
                    return false;
                }
            }
            count++;
        }
    }
    return true;
}

/* A tree has fewer joints than bodies, if the ground counts as one. */
static bool has_loops(const p2_world *world, const p2_island_member *root) {
    int32_t joint_count = 0;
    bool grounded = false;
    for (int32_t id = root->first_joint; id != P2_NONE;
         id = world->layout.direct.next_joints.items[id], joint_count++) {
        const int32_t *ends = p2_joint_at(world, id)->entry->slots;
        grounded |= !p2_slot_is_dynamic(&world->slots, ends[0]) ||
                    !p2_slot_is_dynamic(&world->slots, ends[1]);
    }
    return joint_count >= root->body_count + grounded;
}

static bool judge(p2_world *world, p2_island_member *root) {
    p2_direct_islands *direct = &world->layout.direct;
    root->has_loops = has_loops(world, root);
    root->kind =
        !root->has_loops && is_damped(world, root) ? P2_DAMPED_MECHANISM : P2_DIRECT_MECHANISM;
    direct->has_damped_mechanisms |= root->kind == P2_DAMPED_MECHANISM;
    /* Fewer bodies than this are cheap even if each is joined to every other. */
    const int32_t few = 16;
    if (!root->has_loops || root->body_count <= few) {
        return true;
    }
    if (!list_edges(world, root)) {
        return false;
    }
    p2_analysis analysis =
        (int64_t)direct->edges.count - root->body_count > MAX_LOOPS_WORTH_TRYING
            ? P2_TOO_DENSE
            : p2_cholesky_analyse(&direct->matrix, root->body_count, &direct->edges,
                                  (int64_t)MAX_PRODUCTS_PER_BODY * root->body_count);
    root->kind = analysis == P2_TOO_DENSE ? P2_DENSE_MECHANISM : P2_DIRECT_MECHANISM;
    return analysis != P2_ANALYSIS_LACKS_MEMORY;
}

bool p2_list_members(p2_layout *layout) {
    p2_direct_islands *direct = &layout->direct;
    int32_t first = (int32_t)direct->members.count;
    if (!p2_array_resize(&direct->members, layout->slots->count)) {
        return false;
    }
    for (int32_t slot = first; slot < (int32_t)direct->members.count; slot++) {
        direct->members.items[slot] =
            (p2_island_member){.mechanism = slot, .first_joint = P2_NONE, .parent = slot};
    }
    return true;
}

bool p2_find_mechanisms(p2_world *world) {
    p2_direct_islands *direct = &world->layout.direct;
    direct->count = direct->members.count = 0;
    direct->has_direct_mechanisms = direct->has_damped_mechanisms = false;
    if (world->step.classic || world->joints.count == 0) {
        return true;
    }
    if (!p2_list_members(&world->layout) ||
        !p2_array_resize(&direct->next_joints, world->joints.count)) {
        return false;
    }
    p2_island_member *members = direct->members.items;
    join_bodies(world);
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        if (members[slot].first_joint != P2_NONE && !judge(world, &members[slot])) {
            return false;
        }
        members[slot].kind = members[members[slot].mechanism].kind;
        direct->has_direct_mechanisms |= members[slot].kind == P2_DIRECT_MECHANISM;
    }
    return true;
}

bool p2_is_always_direct(const p2_layout *layout, const p2_scheduled_joint *entry) {
    return layout->direct.has_direct_mechanisms &&
           layout->direct.members.items[p2_moving_end(layout->slots, entry)].kind ==
               P2_DIRECT_MECHANISM;
}
