#include "rigid/solver/joint_schedule.h"

#include "rigid/direct/mechanisms.h"
#include "rigid/joint_ends.h"
#include "rigid/motion.h"
#include "rigid/solver/colouring.h"

/* The set that solves a joint on these bodies, or NULL if it has nothing to move. */
static p2_constraints *choose_set(p2_world *world, const int32_t *bodies, int count) {
    p2_constraints *set = NULL;
    bool moves = false;
    for (int i = 0; i < count; i++) {
        const p2_body *body = bodies[i] == P2_NONE ? NULL : p2_body_at(world, bodies[i]);
        if (body && !body->def->active) {
            return NULL;
        }
        if (body && body->slot != P2_NONE) {
            p2_constraints *own =
                p2_constraints_at(&world->layout, (size_t)body->slot / world->layout.bundle_size);
            set = !set || set == own ? own : &world->layout.border;
            moves |= p2_is_dynamic(body);
        }
    }
    return moves ? set : NULL;
}

/* An end that rests gets a slot of its own, so that it ties no two joints together. */
static int32_t slot_for_end(p2_world *world, int32_t body) {
    const p2_body *record = body == P2_NONE ? NULL : p2_body_at(world, body);
    if (record && record->slot != P2_NONE) {
        return record->slot;
    }
    p2_slots *slots = &world->slots;
    size_t slot = world->layout.first_copy_slot;
    if (!p2_slots_reserve(slots, slot + 1)) {
        return P2_NONE;
    }
    world->layout.first_copy_slot++;
    p2_slots_clear(slots, slot, 1);
    if (record) {
        slots->solver.pose[slot] = p2_rest_of(world, record)->pose;
        slots->solver.travel[slot] = p2_rest_of(world, record)->travel;
    }
    return (int32_t)slot;
}

static bool list_sleepers(p2_world *world, const int32_t *bodies, int count) {
    bool stirred = false;
    for (int i = 0; i < count; i++) {
        const p2_body *body = bodies[i] == P2_NONE ? NULL : p2_body_at(world, bodies[i]);
        if (body && body->slot != P2_NONE) {
            stirred |=
                p2_is_dynamic(body) || p2_is_moving(world->slots.solver.velocity[body->slot]);
        }
    }
    for (int i = 0; i < count && stirred; i++) {
        if (p2_is_dynamic_sleeper(world, bodies[i]) &&
            !p2_array_push(&world->layout.jointed_sleepers, bodies[i])) {
            return false;
        }
    }
    return true;
}

static bool enlist(p2_world *world, int32_t joint) {
    const p2_joint_def *def = &p2_joint_at(world, joint)->def;
    int32_t bodies[P2_MAX_JOINT_ENDS];
    int count = p2_joint_bodies(world, def, bodies);
    if (world->resting.sleeping_count > 0 && !list_sleepers(world, bodies, count)) {
        return false;
    }
    p2_constraints *set = choose_set(world, bodies, count);
    if (!set) {
        return true;
    }
    p2_scheduled_joint entry = {.joint = joint, .type = p2_packed_type(def), .end_count = count};
    for (int i = 0; i < count; i++) {
        entry.slots[i] = slot_for_end(world, bodies[i]);
        if (entry.slots[i] == P2_NONE) {
            return false;
        }
    }
    world->layout.has_joints = true;
    world->layout.has_bouncy_limits |= def->limit_restitution > 0;
    bool breakable = def->break_force < INFINITY || def->break_torque < INFINITY;
    return p2_array_push(&set->joints.joints, entry) &&
           (!breakable || p2_array_push(&world->layout.breakable_joints, joint));
}

typedef struct group {
    uint32_t count;
    uint32_t run, next_lane;
} group;

typedef group groups_by_colour[P2_COLOUR_COUNT][P2_PACKED_TYPE_COUNT];

static void choose_colours(p2_joint_set *set, uint64_t *colours, groups_by_colour groups) {
    p2_scheduled_joint *end = set->joints.items + set->joints.count;
    for (const p2_scheduled_joint *entry = set->joints.items; entry < end; entry++) {
        for (int i = 0; i < entry->end_count; i++) {
            colours[entry->slots[i]] = 0;
        }
    }
    for (p2_scheduled_joint *entry = set->joints.items; entry < end; entry++) {
        if (entry->direct) {
            continue;
        }
        uint64_t taken = 0;
        for (int i = 0; i < entry->end_count; i++) {
            taken |= colours[entry->slots[i]];
        }
        entry->colour = p2_first_free_colour(taken);
        for (int i = 0; i < entry->end_count; i++) {
            colours[entry->slots[i]] |= UINT64_C(1) << entry->colour;
        }
        groups[entry->colour][entry->type].count++;
    }
}

static bool plan_runs(p2_constraints *constraints, groups_by_colour groups) {
    p2_joint_set *set = &constraints->joints;
    size_t size = 0;
    for (int32_t colour = 0; colour < P2_COLOUR_COUNT; colour++) {
        for (p2_joint_type type = 0; type < P2_PACKED_TYPE_COUNT; type++) {
            group *planned = &groups[colour][type];
            if (planned->count == 0) {
                continue;
            }
            size_t blocks =
                p2_lanes_for_colour(colour, planned->count, P2_BLOCK_LANES) / P2_BLOCK_LANES;
            planned->run = (uint32_t)set->runs.count;
            size += blocks * p2_joint_block_size(type);
            if (!p2_array_push(&set->runs, (p2_joint_run){type, NULL, blocks})) {
                return false;
            }
        }
    }
    if (!p2_array_reserve(&set->blocks, size)) {
        return false;
    }
    uint8_t *block = set->blocks.items;
    for (p2_joint_run *run = set->runs.items; run < set->runs.items + set->runs.count; run++) {
        run->blocks = block;
        for (size_t i = 0; i < run->block_count; i++, block += p2_joint_block_size(run->type)) {
            p2_joint_block_clear(run->type, block, constraints->idle_slot);
        }
    }
    return true;
}

static void copy_slot_masses(const p2_world *world, const p2_joint *joint) {
    for (int end = 0; end < joint->entry->end_count; end++) {
        p2_joint_set_end_mass(joint->block, joint->lane, end,
                              world->slots.solver.inverse_mass[joint->entry->slots[end]]);
    }
}

/* Springs are tuned to the bodies' own masses, whatever their ballast. */
static void pack(const p2_world *world, const p2_scheduled_joint *entry) {
    p2_joint *joint = p2_joint_at(world, entry->joint);
    p2_joint_view view = p2_joint_view_of(world, &joint->def);
    for (int i = 0; i < entry->end_count; i++) {
        if (view.ends[i].slot == P2_NONE) {
            view.ends[i].inverse_mass = (p2_inverse_mass){0};
        }
        view.ends[i].slot = entry->slots[i];
    }
    p2_joint_pack(joint->block, joint->lane, &view, &joint->memory, &world->step);
    if (world->has_ballast) {
        copy_slot_masses(world, joint);
    }
}

static bool pack_set(const p2_world *world, p2_constraints *constraints, uint64_t *colours) {
    p2_joint_set *set = &constraints->joints;
    if (set->joints.count == 0 || !world->layout.has_lane_joints) {
        return true;
    }
    groups_by_colour groups = {0};
    choose_colours(set, colours, groups);
    if (!plan_runs(constraints, groups)) {
        return false;
    }
    for (size_t i = 0; i < set->joints.count; i++) {
        const p2_scheduled_joint *entry = &set->joints.items[i];
        if (entry->direct) {
            continue;
        }
        group *home = &groups[entry->colour][entry->type];
        p2_joint *joint = p2_joint_at(world, entry->joint);
        joint->block = (char *)set->runs.items[home->run].blocks +
                       home->next_lane / P2_BLOCK_LANES * p2_joint_block_size(entry->type);
        joint->lane = (int32_t)(home->next_lane % P2_BLOCK_LANES);
        home->next_lane += (uint32_t)p2_lane_stride(entry->colour, P2_BLOCK_LANES);
        pack(world, entry);
    }
    return true;
}

static void pack_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    p2_bundle *bundle = &world->layout.bundles.items[index];
    p2_bundle_check(bundle, pack_set(world, &bundle->constraints, world->slots.colours));
}

#define EACH_ENTRY(layout, entry)                                                                  \
    for (size_t set = 0; set <= (layout)->bundle_count; set++)                                     \
        for (p2_scheduled_joint *first = p2_constraints_at(layout, set)->joints.joints.items,      \
                                *(entry) = first;                                                  \
             first && (entry) < first + p2_constraints_at(layout, set)->joints.joints.count;       \
             (entry)++)

static bool choose_solvers(p2_world *world) {
    p2_layout *layout = &world->layout;
    EACH_ENTRY(layout, entry) {
        p2_joint_at(world, entry->joint)->entry = entry;
    }
    if (!p2_find_mechanisms(world)) {
        return false;
    }
    EACH_ENTRY(layout, entry) {
        entry->direct = p2_is_always_direct(layout, entry);
        layout->has_lane_joints |= !entry->direct;
    }
    return true;
}

bool p2_joint_schedule_build(p2_world *world) {
    world->layout.has_lane_joints = world->layout.has_joints = world->layout.has_bouncy_limits =
        false;
    world->layout.breakable_joints.count = world->layout.jointed_sleepers.count = 0;
    for (size_t i = 0; i <= world->layout.bundle_count; i++) {
        p2_joint_set *set = &p2_constraints_at(&world->layout, i)->joints;
        set->joints.count = set->runs.count = 0;
    }
    for (int32_t id = 0; id < (int32_t)world->joints.count; id++) {
        p2_joint_at(world, id)->entry = NULL;
        if (p2_joint_at(world, id)->serial != P2_NONE && !enlist(world, id)) {
            return false;
        }
    }
    return choose_solvers(world) &&
           (!world->layout.has_lane_joints ||
            (p2_each_bundle_to_lay_out(world, pack_bundle) &&
             pack_set(world, &world->layout.border, world->slots.colours)));
}

void p2_joint_schedule_repack(const p2_world *world, int32_t joint) {
    const p2_joint *record = p2_joint_at(world, joint);
    if (record->block) {
        pack(world, record->entry);
    }
}

void p2_joint_schedule_update_masses(const p2_world *world) {
    for (size_t id = 0; id < world->joints.count; id++) {
        if (world->joints.items[id].block) {
            copy_slot_masses(world, &world->joints.items[id]);
        }
    }
}

static void release_set(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    const p2_joint_set *set = &p2_constraints_at(&world->layout, index)->joints;
    for (size_t i = 0; i < set->joints.count; i++) {
        p2_joint *joint = p2_joint_at(world, set->joints.items[i].joint);
        joint->memory = p2_joint_memory_of(joint);
        joint->block = NULL;
    }
}

void p2_joint_schedule_release(p2_world *world) {
    if (world->layout.has_lane_joints) {
        p2_each_bundle_to_lay_out(world, release_set);
        release_set(world, world->layout.bundle_count, 0);
    }
}
