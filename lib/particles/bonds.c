#include "particles/bonds.h"

#include "particles/cells.h"
#include "particles/mesh.h"

enum {
    /* A group is refused if its particles have more others than this within two diameters. */
    MAX_MESH_NEIGHBORS = 1024,
    PAIR_FLAGS = P2_PARTICLE_SPRING | P2_PARTICLE_BARRIER
};

static p2_vec2 way_between(const p2_system *system, int32_t from, int32_t to) {
    return p2_sub(p2_position_at(system, to), p2_position_at(system, from));
}

static bool are_neighbors(const p2_system *system, int32_t a, int32_t b) {
    p2_vec2 way = way_between(system, a, b);
    return p2_dot(way, way) < system->diameter * system->diameter;
}

static bool add_bond(p2_system *system, p2_bond_kind kind, int32_t a, int32_t b, int32_t c,
                     float strength) {
    const int32_t *slot = system->now.slot;
    p2_bond bond = {{slot[a], slot[b], slot[c]},
                    strength,
                    {way_between(system, a, b), way_between(system, a, c)}};
    system->schedule.current = false;
    return p2_array_push(&system->bonds[kind], bond);
}

static bool add_pair(p2_system *system, uint32_t flags, int32_t a, int32_t b, float strength) {
    return (!(flags & P2_PARTICLE_SPRING) || add_bond(system, P2_BOND_SPRING, a, b, b, strength)) &&
           (!(flags & P2_PARTICLE_BARRIER) || add_bond(system, P2_BOND_BARRIER, a, b, b, strength));
}

/* ---- New groups ---- */

static bool bond_focus(p2_system *system, const p2_group *group, p2_mesh *mesh) {
    for (size_t i = 0; i < mesh->near.count; i++) {
        int32_t other = mesh->near.items[i].index;
        if (other > mesh->focus && are_neighbors(system, mesh->focus, other) &&
            !add_pair(system, group->flags, mesh->focus, other, group->strength)) {
            return false;
        }
    }
    if ((group->flags & P2_PARTICLE_ELASTIC) && !p2_mesh_find_triangles(mesh)) {
        return false;
    }
    for (size_t i = 0; i < mesh->corners.count; i += 2) {
        if (!add_bond(system, P2_BOND_TRIANGLE, mesh->focus, mesh->corners.items[i],
                      mesh->corners.items[i + 1], group->strength)) {
            return false;
        }
    }
    return true;
}

bool p2_bond_new_group(p2_system *system, const p2_group *group, int32_t count, p2_error *error) {
    if (count < 2 || !(group->flags & (PAIR_FLAGS | P2_PARTICLE_ELASTIC))) {
        return true;
    }
    p2_mesh mesh;
    bool ok = p2_mesh_init(&mesh, system, count) || p2_fail_memory(error);
    for (size_t i = 0; ok && i < (size_t)count; i++) {
        ok = p2_mesh_focus(&mesh, i) || p2_fail_memory(error);
        if (ok && mesh.near.count > MAX_MESH_NEIGHBORS) {
            ok = p2_fail(error,
                         "the group is too crowded to be bonded: over %d particles lie within two "
                         "diameters of one; use a larger stride or a smaller radius",
                         MAX_MESH_NEIGHBORS);
        }
        ok = ok && (bond_focus(system, group, &mesh) || p2_fail_memory(error));
    }
    p2_mesh_free(&mesh);
    return ok;
}

/* ---- Reactions ---- */

/* A group that was created whole has its own bonds already. */
static bool were_created_apart(const p2_substep *step, int32_t a, int32_t b) {
    return p2_group_at(step, a) != p2_group_at(step, b) || p2_group_at(step, a)->emitted;
}

static bool is_linked(const p2_links *links, int32_t slot) {
    for (int32_t i = 0; i < links->count; i++) {
        if (links->slots[i] == slot) {
            return true;
        }
    }
    return false;
}

static void link_to(p2_links *links, int32_t slot) {
    if (links->count < P2_MAX_LINKS && !is_linked(links, slot)) {
        links->slots[links->count++] = slot;
    }
}

static void link_both(const p2_system *system, int32_t slot_a, int32_t slot_b) {
    link_to(&system->links.items[slot_a], slot_b);
    link_to(&system->links.items[slot_b], slot_a);
}

/* Each reaction left a bond whose first two corners are the particles that met. */
static bool list_links(const p2_substep *step) {
    p2_system *system = step->system;
    if (!p2_array_resize(&system->links, (size_t)system->count)) {
        return false;
    }
    for (int32_t slot = 0; slot < system->count; slot++) {
        system->links.items[slot].count = 0;
    }
    const int32_t *place = system->derived.place;
    for (int kind = 0; kind < P2_BOND_KINDS; kind++) {
        for (size_t i = 0; i < system->bonds[kind].count; i++) {
            const int32_t *slots = system->bonds[kind].items[i].slots;
            if (were_created_apart(step, place[slots[0]], place[slots[1]])) {
                link_both(system, slots[0], slots[1]);
            }
        }
    }
    return true;
}

static bool can_hold(const p2_substep *step, int32_t own, int32_t other) {
    return other != own && (step->system->now.flags[other] & P2_PARTICLE_BONDABLE) &&
           p2_filters_collide(p2_group_at(step, own)->filter, p2_group_at(step, other)->filter);
}

static p2_cell_walk walk_around(const p2_system *system, int32_t index, float reach) {
    p2_vec2 point = p2_position_at(system, index);
    return p2_walk_cells(system, p2_bounds_widen((p2_bounds){point, point}, reach));
}

/* The neighbour of a or b that makes the roundest triangle with them, or P2_NONE. */
static int32_t third_corner(const p2_substep *step, int32_t a, int32_t b) {
    const p2_system *system = step->system;
    p2_vec2 base = way_between(system, a, b);
    int32_t best = P2_NONE;
    float best_roundness = -1;
    p2_cell_walk walk = walk_around(system, a, 2 * system->diameter);
    for (int32_t c = p2_walk_next(&walk); c != P2_NONE; c = p2_walk_next(&walk)) {
        if (c == b || !can_hold(step, a, c) ||
            !(are_neighbors(system, a, c) || are_neighbors(system, b, c))) {
            continue;
        }
        p2_vec2 left = way_between(system, a, c);
        p2_vec2 right = way_between(system, b, c);
        float roundness = fabsf(p2_cross(base, left)) /
                          (p2_dot(base, base) + p2_dot(left, left) + p2_dot(right, right));
        if (roundness > best_roundness) {
            best = c;
            best_roundness = roundness;
        }
    }
    return best;
}

static bool react(const p2_substep *step, int32_t a, int32_t b) {
    p2_system *system = step->system;
    uint32_t flags = (uint32_t)(system->now.flags[a] | system->now.flags[b]);
    int32_t slot_a = system->now.slot[a];
    int32_t slot_b = system->now.slot[b];
    const p2_links *links = system->links.items;
    if (links[slot_a].count == P2_MAX_LINKS || links[slot_b].count == P2_MAX_LINKS ||
        is_linked(&links[slot_a], slot_b)) {
        return true;
    }
    link_both(system, slot_a, slot_b);
    float strength = p2_min(p2_group_at(step, a)->strength, p2_group_at(step, b)->strength);
    int32_t c = flags & P2_PARTICLE_ELASTIC ? third_corner(step, a, b) : P2_NONE;
    return add_pair(system, flags, a, b, strength) &&
           (c == P2_NONE || add_bond(system, P2_BOND_TRIANGLE, a, b, c, strength));
}

bool p2_bond_reactive(const p2_substep *step) {
    const p2_system *system = step->system;
    if (!list_links(step)) {
        return false;
    }
    for (int32_t a = 0; a < system->count; a++) {
        if (!(system->now.flags[a] & P2_PARTICLE_REACTIVE)) {
            continue;
        }
        p2_cell_walk walk = walk_around(system, a, system->diameter);
        for (int32_t b = p2_walk_next(&walk); b != P2_NONE; b = p2_walk_next(&walk)) {
            if (were_created_apart(step, a, b) && can_hold(step, a, b) &&
                are_neighbors(system, a, b) && !react(step, a, b)) {
                return false;
            }
        }
    }
    return true;
}
