/* Makes the springs, triangles and barrier lines that tie particles together. */
#include "particles/cells.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/liquidfun/mesh.h"

enum {
    /* A group is refused if its particles have more others than this within two diameters. */
    MAX_MESH_NEIGHBORS = 1024,
    PAIR_FLAGS = P2_PARTICLE_SPRING | P2_PARTICLE_BARRIER
};

static p2_vec2 displacement(const p2_system *system, int32_t from, int32_t to) {
    return p2_sub(p2_position_at(system, to), p2_position_at(system, from));
}

static bool are_neighbors(const p2_system *system, int32_t a, int32_t b) {
    p2_vec2 offset = displacement(system, a, b);
    return p2_dot(offset, offset) < system->range * system->range;
}

static bool add_bond(p2_system *system, p2_bond_kind kind, int32_t a, int32_t b, int32_t c,
                     float strength) {
    const int32_t *rank = system->now.rank;
    p2_bond bond = {{rank[a], rank[b], rank[c]},
                    strength,
                    {displacement(system, a, b), displacement(system, a, c)}};
    system->liquidfun->coloring.current = false;
    return p2_array_push(&system->liquidfun->bonds[kind], bond);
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

static bool is_bonded(const p2_bonded_ranks *bonded, int32_t rank) {
    for (int32_t i = 0; i < bonded->count; i++) {
        if (bonded->ranks[i] == rank) {
            return true;
        }
    }
    return false;
}

static void note_partner(p2_bonded_ranks *bonded, int32_t rank) {
    if (bonded->count < P2_MAX_REACTIVE_BONDS && !is_bonded(bonded, rank)) {
        bonded->ranks[bonded->count++] = rank;
    }
}

static void note_reaction(const p2_system *system, int32_t rank_a, int32_t rank_b) {
    note_partner(&system->liquidfun->bonded.items[rank_a], rank_b);
    note_partner(&system->liquidfun->bonded.items[rank_b], rank_a);
}

/* Each reaction left a bond whose first two corners are the particles that met. */
static bool list_reactions(const p2_substep *step) {
    p2_system *system = step->system;
    if (!p2_array_resize(&system->liquidfun->bonded, (size_t)system->count)) {
        return false;
    }
    for (int32_t rank = 0; rank < system->count; rank++) {
        system->liquidfun->bonded.items[rank].count = 0;
    }
    const int32_t *index_of = system->derived.index_of;
    for (int kind = 0; kind < P2_BOND_KINDS; kind++) {
        for (size_t i = 0; i < system->liquidfun->bonds[kind].count; i++) {
            const int32_t *ranks = system->liquidfun->bonds[kind].items[i].ranks;
            if (were_created_apart(step, index_of[ranks[0]], index_of[ranks[1]])) {
                note_reaction(system, ranks[0], ranks[1]);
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
    return p2_walk_cells(system, p2_bounds_widen(p2_bounds_at(point), reach));
}

/* The neighbour of a or b that makes the roundest triangle with them, or P2_NONE. */
static int32_t third_corner(const p2_substep *step, int32_t a, int32_t b) {
    const p2_system *system = step->system;
    p2_vec2 base = displacement(system, a, b);
    int32_t best = P2_NONE;
    float best_roundness = -1;
    p2_cell_walk walk = walk_around(system, a, 2 * system->range);
    for (int32_t c = p2_walk_next(&walk); c != P2_NONE; c = p2_walk_next(&walk)) {
        if (c == b || !can_hold(step, a, c) ||
            !(are_neighbors(system, a, c) || are_neighbors(system, b, c))) {
            continue;
        }
        p2_vec2 left = displacement(system, a, c);
        p2_vec2 right = displacement(system, b, c);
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
    int32_t rank_a = system->now.rank[a];
    int32_t rank_b = system->now.rank[b];
    const p2_bonded_ranks *bonded = system->liquidfun->bonded.items;
    if (bonded[rank_a].count == P2_MAX_REACTIVE_BONDS ||
        bonded[rank_b].count == P2_MAX_REACTIVE_BONDS || is_bonded(&bonded[rank_a], rank_b)) {
        return true;
    }
    note_reaction(system, rank_a, rank_b);
    float strength = p2_min(p2_group_at(step, a)->strength, p2_group_at(step, b)->strength);
    int32_t c = flags & P2_PARTICLE_ELASTIC ? third_corner(step, a, b) : P2_NONE;
    return add_pair(system, flags, a, b, strength) &&
           (c == P2_NONE || add_bond(system, P2_BOND_TRIANGLE, a, b, c, strength));
}

bool p2_bond_reactive(const p2_substep *step) {
    const p2_system *system = step->system;
    if (!list_reactions(step)) {
        return false;
    }
    for (int32_t a = 0; a < system->count; a++) {
        if (!(system->now.flags[a] & P2_PARTICLE_REACTIVE)) {
            continue;
        }
        p2_cell_walk walk = walk_around(system, a, system->range);
        for (int32_t b = p2_walk_next(&walk); b != P2_NONE; b = p2_walk_next(&walk)) {
            if (were_created_apart(step, a, b) && can_hold(step, a, b) &&
                are_neighbors(system, a, b) && !react(step, a, b)) {
                return false;
            }
        }
    }
    return true;
}
