#include "sim/between.h"

#include "geometry/convex.h"
#include "geometry/tree.h"
#include "rigid/exact.h"
#include "rigid/exact_query.h"

typedef struct side {
    p2_target solids, groups;
} side;

static side side_of(p2_space *space, const p2_reference *reference) {
    return (side){p2_lookup_solid(&space->lookup, reference),
                  p2_lookup_target(&space->lookup, P2_OBJECT_GROUP, reference)};
}

static bool has_fixture(const p2_space *space, const side *which, int32_t fixture) {
    bool of_bodies = which->solids.kind == P2_OBJECT_BODY;
    return p2_target_holds(&space->lookup, &which->solids,
                           of_bodies ? p2_fixture_body(space->world, fixture) : fixture);
}

/* Replaces the space's `ids`. */
static void list_fixtures(p2_space *space, const side *which) {
    space->handles.count = space->ids.count = 0;
    bool ok = p2_target_list(&space->lookup, &which->solids, &space->handles);
    bool of_bodies = which->solids.kind == P2_OBJECT_BODY;
    for (size_t i = 0; ok && i < space->handles.count; i++) {
        int32_t id = space->handles.items[i].id;
        for (int32_t fixture = of_bodies ? p2_body_first_fixture(space->world, id) : id;
             ok && fixture != P2_NONE;
             fixture = of_bodies ? p2_fixture_next(space->world, fixture) : P2_NONE) {
            ok = p2_array_push(&space->ids, fixture);
        }
    }
    space->out_of_memory |= !ok;
}

/* ---- Forces ---- */

/* Chains the two ends of each contact force by fixture, so that a probe of every body costs no more
 * than the forces. An end's number is twice its force's, plus its side. */
static bool index_forces(p2_space *space, const p2_contact_force *forces, size_t count) {
    p2_force_index *index = &space->force_index;
    size_t fixture_count = space->registry.lists[P2_OBJECT_FIXTURE].entries.count;
    if (!p2_array_resize(&index->first_end, fixture_count) ||
        !p2_array_resize(&index->next_end, 2 * count)) {
        return false;
    }
    for (size_t i = 0; i < fixture_count; i++) {
        index->first_end.items[i] = P2_NONE;
    }
    for (size_t end = 0; end < 2 * count; end++) {
        size_t fixture = (size_t)forces[end / 2].fixtures[end % 2];
        if (fixture < fixture_count) {
            index->next_end.items[end] = index->first_end.items[fixture];
            index->first_end.items[fixture] = (int32_t)end;
        }
    }
    index->is_fresh = true;
    return true;
}

/* An action may have destroyed a fixture since the step, and another may have its id. */
static bool still_exists(const p2_space *space, const p2_contact_force *force) {
    const p2_object_list *fixtures = &space->registry.lists[P2_OBJECT_FIXTURE];
    for (int i = 0; i < 2; i++) {
        if ((size_t)force->fixtures[i] >= fixtures->entries.count ||
            !p2_object_list_holds(fixtures, (p2_handle){force->serials[i], force->fixtures[i]})) {
            return false;
        }
    }
    return true;
}

static p2_point force_on_b(const p2_space *space, const p2_contact_force *force, size_t place) {
    if (!p2_space_is_precise(space)) {
        return p2_widen_point(p2_add_scaled(p2_scale(force->normal_force, force->normal),
                                            force->tangent_force, p2_left(force->normal)));
    }
    p2_exact_force exact = p2_world_exact_force(space->world, place);
    return (p2_point){exact.normal_force * exact.normal.x - exact.tangent_force * exact.normal.y,
                      exact.normal_force * exact.normal.y + exact.tangent_force * exact.normal.x};
}

/* On the fixtures of `own`, from those of `other`. */
static double solid_force(p2_space *space, const side *own, const side *other, int axis) {
    size_t count = 0;
    const p2_contact_force *forces = p2_world_contact_forces(space->world, &count);
    const p2_force_index *index = &space->force_index;
    if (count == 0 || (!index->is_fresh && !index_forces(space, forces, count))) {
        space->out_of_memory |= count > 0;
        return 0;
    }
    list_fixtures(space, own);
    double sum = 0;
    for (size_t i = 0; i < space->ids.count; i++) {
        size_t fixture = (size_t)space->ids.items[i];
        for (int32_t end = fixture < index->first_end.count ? index->first_end.items[fixture]
                                                            : P2_NONE;
             end != P2_NONE; end = index->next_end.items[end]) {
            const p2_contact_force *force = &forces[end / 2];
            if (still_exists(space, force) &&
                has_fixture(space, other, force->fixtures[1 - end % 2])) {
                p2_point on_b = force_on_b(space, force, (size_t)end / 2);
                sum += (end % 2 == 1 ? 1.0 : -1.0) * (axis == 0 ? on_b.x : on_b.y);
            }
        }
    }
    return sum;
}

/* On the fixtures and groups of `own`, from the groups of `other`. */
static double particle_force(p2_space *space, const side *own, const side *other, int axis) {
    const p2_object_list *fixtures = &space->registry.lists[P2_OBJECT_FIXTURE];
    size_t count = 0;
    const p2_particle_load *loads = p2_particles_loads(space->particles, &count);
    double sum = 0;
    for (size_t i = 0; i < count && p2_target_size(&other->groups) > 0; i++) {
        bool is_own = loads[i].fixture == P2_NONE
                          ? p2_target_size(&own->groups) > 0 &&
                                p2_target_holds(&space->lookup, &own->groups, loads[i].other_group)
                          : p2_object_list_holds(
                                fixtures, (p2_handle){loads[i].fixture_serial, loads[i].fixture}) &&
                                has_fixture(space, own, loads[i].fixture);
        if (is_own && p2_target_holds(&space->lookup, &other->groups, loads[i].group)) {
            sum += axis == 0 ? loads[i].x : loads[i].y;
        }
    }
    return sum;
}

static bool holds_only(const p2_space *space, const p2_target *target, int32_t id) {
    return id != P2_NONE && p2_target_size(target) == 1 &&
           p2_target_holds(&space->lookup, target, id);
}

/* Bonds between groups, and barriers, move particles without a force that is noted. */
static bool has_unmeasured_group(p2_space *space, const side *which) {
    space->handles.count = 0;
    space->out_of_memory |= !p2_target_list(&space->lookup, &which->groups, &space->handles);
    for (size_t i = 0; i < space->handles.count; i++) {
        if (p2_space_entry(space, P2_OBJECT_GROUP, space->handles.items[i].id)->flags &
            (P2_PARTICLE_REACTIVE | P2_PARTICLE_BARRIER)) {
            return true;
        }
    }
    return false;
}

size_t p2_search_cost(const p2_space *space, const p2_target *target) {
    bool is_ground = target->kind == P2_OBJECT_BODY && target->id != P2_NONE &&
                     p2_body_is_static(space->world, target->id);
    return 2 * p2_target_size(target) + is_ground;
}

double p2_force_between(p2_space *space, const p2_reference pair[2], int axis) {
    const side a = side_of(space, &pair[0]);
    const side b = side_of(space, &pair[1]);
    if (p2_target_size(&a.groups) > 0 && p2_target_size(&b.groups) > 0 &&
        (has_unmeasured_group(space, &a) || has_unmeasured_group(space, &b)) &&
        !holds_only(space, &a.groups, b.groups.id) && !holds_only(space, &b.groups, a.groups.id)) {
        return NAN;
    }
    double force = p2_search_cost(space, &b.solids) <= p2_search_cost(space, &a.solids)
                       ? solid_force(space, &b, &a, axis)
                       : -solid_force(space, &a, &b, axis);
    /* Adding 0 turns -0 into 0. */
    return force + particle_force(space, &b, &a, axis) - particle_force(space, &a, &b, axis) + 0.0;
}

/* ---- Gaps ---- */

/* A convex part in the world, or a particle's disc. Those of one owner are not measured. */
typedef struct piece {
    p2_convex convex;
    p2_bounds bounds;
    int64_t owner;
    p2_part_view part; /* zeroed for a particle */
} piece;

typedef P2_ARRAY(piece) piece_array;

static bool add_piece(piece_array *pieces, p2_convex convex, int64_t owner, p2_part_view part) {
    p2_bounds bounds = p2_convex_bounds(&convex, (p2_transform){.rotation.cosine = 1});
    return p2_array_push(pieces, ((piece){convex, bounds, owner, part}));
}

static bool add_solids(p2_space *space, const side *which, piece_array *pieces) {
    list_fixtures(space, which);
    space->parts.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < space->ids.count; i++) {
        ok = p2_fixture_list_parts(space->world, space->ids.items[i], &space->parts);
    }
    for (size_t i = 0; ok && i < space->parts.count; i++) {
        const p2_part_view *part = &space->parts.items[i];
        p2_body_state body = p2_body_get_state(space->world, part->body);
        ok = !body.active ||
             add_piece(pieces, p2_convex_placed(part->convex, body.frame), part->body, *part);
    }
    return ok;
}

static bool add_particles(p2_space *space, const side *which, piece_array *pieces) {
    p2_particle_frame all = {0};
    bool ok =
        p2_target_size(&which->groups) == 0 || p2_particles_take_frame(space->particles, &all);
    for (size_t i = 0; ok && i < all.count; i++) {
        if (p2_target_holds(&space->lookup, &which->groups, all.group[i])) {
            int32_t system = p2_space_entry(space, P2_OBJECT_GROUP, all.group[i])->system;
            float radius = space->instance->systems.items[system].def.radius;
            ok = add_piece(pieces, p2_convex_make(&(p2_vec2){all.x[i], all.y[i]}, 1, radius),
                           -1 - all.id[i], (p2_part_view){0});
        }
    }
    return ok;
}

static double nearer(const p2_space *space, const piece *a, const piece *b, double least) {
    if (a->owner == b->owner ||
        !p2_bounds_overlap(p2_bounds_widen(a->bounds, p2_max((float)least, 0)), b->bounds)) {
        return least;
    }
    double gap = p2_space_is_precise(space) && a->part.convex && b->part.convex
                     ? p2_exact_gap(space->world, &a->part, &b->part)
                     : p2_convex_gap(&a->convex, &b->convex).distance;
    return least < gap ? least : gap;
}

/* Branch and bound: only what lies within the least distance so far is measured. */
static double least_gap(p2_space *space, const piece_array *many, const piece_array *few) {
    const size_t most_without_tree = 16;
    bool has_tree = few->count > most_without_tree;
    p2_tree tree = {0};
    bool ok = true;
    for (size_t i = 0; has_tree && ok && i < few->count; i++) {
        ok = p2_tree_insert(&tree, few->items[i].bounds, (int32_t)i) != P2_NONE;
    }
    double least = INFINITY;
    for (size_t i = 0; ok && i < many->count; i++) {
        space->ids.count = 0;
        ok = !has_tree ||
             p2_tree_query(&tree, p2_bounds_widen(many->items[i].bounds, p2_max((float)least, 0)),
                           &space->ids);
        for (size_t k = 0; k < (has_tree ? space->ids.count : few->count); k++) {
            least = nearer(space, &many->items[i],
                           &few->items[has_tree ? (size_t)space->ids.items[k] : k], least);
        }
    }
    p2_tree_free(&tree);
    space->out_of_memory |= !ok;
    return least;
}

double p2_gap_between(p2_space *space, const p2_reference pair[2]) {
    piece_array pieces[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        side which = side_of(space, &pair[i]);
        space->out_of_memory |=
            !add_solids(space, &which, &pieces[i]) || !add_particles(space, &which, &pieces[i]);
    }
    bool swapped = pieces[0].count < pieces[1].count;
    double gap = least_gap(space, &pieces[swapped], &pieces[!swapped]);
    p2_array_free(&pieces[0]);
    p2_array_free(&pieces[1]);
    return gap;
}
