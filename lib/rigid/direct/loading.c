#include "rigid/direct/loading.h"

#include "rigid/direct/contact_rows.h"
#include "rigid/direct/island.h"
#include "rigid/direct/pack.h"
#include "rigid/joint_ends.h"

static int32_t add_body(p2_assembly *assembly, const p2_slots *slots, int32_t slot) {
    p2_triple position = p2_position_at(slots->solver.pose[slot]);
    position.x += slots->solver.travel[slot].x;
    position.y += slots->solver.travel[slot].y;
    p2_inverse_mass inverse = slots->solver.inverse_mass[slot];
    return p2_assembly_add_body(assembly, position, p2_velocity_in(slots, slot), inverse.linear,
                                inverse.angular);
}

/* The ground follows the dynamic bodies. One that nothing can move is added for each use. */
static int32_t body_in(const p2_layout *layout, p2_assembly *assembly, int32_t slot) {
    return p2_slot_is_dynamic(layout->slots, slot) ? layout->direct.members.items[slot].body
                                                   : add_body(assembly, layout->slots, slot);
}

static void load_joint(const p2_world *world, p2_assembly *assembly, p2_island_joint *joint) {
    const p2_joint *record = joint->record;
    p2_joint_view view = p2_joint_view_of(world, &record->def);
    int32_t ids[P2_MAX_JOINT_ENDS];
    int32_t bodies[P2_MAX_JOINT_ENDS];
    for (int end = p2_joint_bodies(world, &record->def, ids); end-- > 0;) {
        bodies[end] = ids[end] == P2_NONE
                          ? assembly->dynamic_count
                          : body_in(&world->layout, assembly, record->entry->slots[end]);
    }
    joint->rows = p2_add_joint_rows(assembly, &view, &record->memory, bodies,
                                    assembly->dynamic_count, &world->step);
}

static p2_contact_side load_side(const p2_layout *layout, p2_assembly *assembly, int32_t proxy,
                                 int32_t slot) {
    p2_contact_side side = p2_contact_side_of(&layout->proxies, proxy);
    side.body = slot == P2_NONE ? assembly->dynamic_count : body_in(layout, assembly, slot);
    if (!assembly->failed) {
        side.frame = assembly->frames.items[side.body];
    }
    if (slot != P2_NONE) {
        side.frame.position = p2_position_at(layout->slots->solver.pose[slot]);
    }
    return side;
}

static void load_contact(const p2_layout *layout, p2_assembly *assembly,
                         p2_island_contact *contact) {
    const p2_pair *pair = contact->pair;
    p2_contact_side sides[2];
    sides[0] = load_side(layout, assembly, pair->proxy_a, pair->slot_a);
    sides[1] = load_side(layout, assembly, pair->proxy_b, pair->slot_b);
    contact->rows = p2_add_contact_rows(assembly, pair, contact->manifold, sides, layout->step);
}

/* In free flight a stored velocity is that of half a substep earlier, as the lanes have it. */
static void set_lags(p2_assembly *assembly) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        assembly->bodies.items[i].lag = assembly->substep / 2;
    }
    P2_EACH_ROW(assembly, row) {
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        bool holds = row->force != 0 || !p2_is_of_contact(row);
        for (int end = 0; end < coordinate->end_count && holds; end++) {
            assembly->bodies.items[coordinate->bodies[end]].lag = 0;
        }
    }
}

/* Each kind of record begins with its key. They are mostly in order already. */
static void sort_by_key(void *items, size_t count, size_t size) {
    for (const char *item = items; count > 1 && item < (char *)items + (count - 1) * size;
         item += size) {
        if (p2_compare_keys(item, item + size) > 0) {
            qsort(items, count, size, p2_compare_keys);
            return;
        }
    }
}

#define SORT(array) sort_by_key((array)->items, (array)->count, sizeof *(array)->items)

static void load_island(const void *context, p2_direct_island *island) {
    const p2_world *world = context;
    const p2_layout *layout = &world->layout;
    island->slots = layout->slots;
    p2_assembly *assembly = &island->assembly;
    SORT(&island->bodies);
    SORT(&island->joints);
    SORT(&island->contacts);
    p2_assembly_clear(assembly);
    assembly->substep = world->settings.dt / world->divisions / layout->step->substeps;
    assembly->wanted_moves = 1;
    assembly->slop = layout->step->slop;
    assembly->opening = assembly->coupled ? 1 : 0.5;
    for (size_t i = 0; i < island->bodies.count; i++) {
        int32_t slot = island->bodies.items[i].slot;
        if (p2_field_acts_on(&world->fields, layout->slots->body[slot])) {
            assembly->opening = 1; /* a field's load is known only at the start of a substep */
        }
        assembly->wanted_moves = p2_fmax(layout->slots->moves[slot], assembly->wanted_moves);
        layout->direct.members.items[slot].body = add_body(assembly, layout->slots, slot);
    }
    p2_assembly_add_body(assembly, (p2_triple){0}, (p2_triple){0}, 0, 0);
    for (size_t i = 0; i < island->joints.count; i++) {
        load_joint(world, assembly, &island->joints.items[i]);
    }
    for (size_t i = 0; i < island->contacts.count; i++) {
        load_contact(layout, assembly, &island->contacts.items[i]);
    }
    if (p2_assembly_finish(assembly) && assembly->opening < 1) {
        set_lags(assembly);
    }
}

bool p2_direct_load(p2_world *world) {
    p2_layout *layout = &world->layout;
    p2_direct_islands *direct = &layout->direct;
    direct->any_in_substeps = direct->waiting = false;
    if (direct->count == 0) {
        return true;
    }
    p2_each_direct_island(layout, load_island, world);
    bool failed = !p2_array_reserve(&direct->queue, direct->count) ||
                  !p2_array_extend(&direct->pack_scratch, p2_pool_size(layout->pool));
    for (size_t i = 0; i < direct->count; i++) {
        const p2_direct_island *island = &direct->all.items[i];
        failed |= island->assembly.failed;
        if (p2_advances_in_substeps(layout, island)) {
            direct->any_in_substeps = true;
        } else {
            direct->waiting = true;
        }
    }
    return !failed;
}
