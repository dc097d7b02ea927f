/* Creating and destroying a world, and its settings. */
#include "rigid/contacts/proxy_table.h"
#include "rigid/direct/plan.h"
#include "rigid/field_loads.h"
#include "rigid/part_trees.h"
#include "rigid/parts.h"
#include "rigid/precise/precise.h"
#include "rigid/solver/cluster_solver.h"
#include "rigid/solver/tuning.h"

#define STEPPER_FUNCTION(result, name, parameters, names) .name = p2_stepper_##name,
static const p2_engine stepper = {P2_ENGINE_FUNCTIONS(STEPPER_FUNCTION)};

p2_world *p2_world_create(const p2_settings *settings, p2_simd simd, p2_pool *pool,
                          p2_profile *profile) {
    p2_world *world = malloc(sizeof *world);
    if (world) {
        *world = (p2_world){
            .engine = &stepper,
            .settings = *settings,
            .least_mass = INFINITY,
            .crowding = {.limit = INFINITY, .part = P2_NONE},
            .watch.signs = p2_no_signs(),
            .touches = {.bodies = &world->bodies, .fixtures = &world->fixtures},
            .layout = {
                .slots = &world->slots, .step = &world->step, .pool = pool, .profile = profile}};
        world->layout.simd = simd;
        world->layout.clusters.fewest_bodies = P2_FEWEST_CLUSTERED_BODIES;
        world->divisions = 1;
        p2_tune_solver(world);
        if (settings->solver == P2_SOLVER_PRECISE && !p2_precise_open(world)) {
            p2_world_destroy(world);
            return NULL;
        }
    }
    return world;
}

static void free_all(void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(blocks[i]);
    }
}

#define FREE_ALL(...)                                                                              \
    free_all((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

static void free_constraints(p2_constraints *set) {
    const p2_contact_set *contacts = &set->contacts;
    FREE_ALL(contacts->links.items, contacts->link_colours.items, contacts->lane_pairs.items,
             contacts->lane_slots_a.items, contacts->lane_slots_b.items, contacts->rows.items,
             contacts->extras.items, set->joints.joints.items, set->joints.runs.items,
             set->joints.blocks.items);
}

static void free_bundle(p2_bundle *bundle) {
    free_constraints(&bundle->constraints);
    p2_found_parts_free(&bundle->found);
    FREE_ALL(bundle->deep_pairs.items, bundle->hidden_overlaps.items, bundle->outcomes.items,
             bundle->found_nodes.items);
    FREE_ALL(bundle->pairs.items, bundle->earlier_pairs, bundle->manifolds.items,
             bundle->round_pairs.items, bundle->polygon_pairs.items, bundle->special_pairs.items,
             bundle->piece_pairs.items, bundle->border_links.items, bundle->hub_links.items,
             bundle->bodies_to_wake.items, bundle->impacts.items, bundle->new_touches.items,
             bundle->piece_links.items, bundle->foreign_slots.items, bundle->held_touches.items,
             bundle->unsure_pairs.items, bundle->passages.items, bundle->waypoints.items);
}

static void free_clusters(const p2_clusters *clusters) {
    for (size_t i = 0; i < clusters->copies.count; i++) {
        p2_cluster_copy *copy = &clusters->copies.items[i];
        free_bundle(&copy->bundle);
        free_constraints(&copy->layout.border);
        p2_slots_free(&copy->slots);
        FREE_ALL(copy->layout.border_pairs.items, copy->layout.border_manifolds.items,
                 copy->layout.border_outcomes.items, copy->origins.items, copy->places.items);
    }
    FREE_ALL(clusters->parents.items, clusters->all.items, clusters->copies.items);
}

static void free_pairing(p2_pairing_scratch *scratch) {
    FREE_ALL(scratch->spare.items, scratch->lists.items);
    for (size_t i = 0; i < P2_COUNT_OF(scratch->searches); i++) {
        const p2_search *search = &scratch->searches[i];
        FREE_ALL(search->parents.items, search->leaves.items, search->partners.items,
                 search->blocks.items, search->resting.items);
    }
}

static void free_records(p2_world *world) {
    for (size_t i = 0; i < world->bodies.count; i++) {
        p2_share_release(world->bodies.items[i].def);
    }
    for (size_t i = 0; i < world->fixtures.count; i++) {
        p2_share_release(world->fixtures.items[i].def);
    }
    for (size_t i = 0; i < world->parts.count; i++) {
        p2_part_set_pairs(&world->parts.items[i], NULL, 0);
        p2_share_release(world->parts.items[i].convex);
    }
    p2_field_loads_free(&world->fields);
    p2_sharing_free(&world->sharing);
    p2_array_free(&world->tallies);
    p2_array_free(&world->resting.motions);
    p2_records_free(&world->bodies);
    p2_records_free(&world->fixtures);
    p2_records_free(&world->parts);
    p2_records_free(&world->joints);
    p2_records_free(&world->touches.records);
}

void p2_world_destroy(p2_world *world) {
    if (!world) {
        return;
    }
    p2_precise_close(world);
    free_records(world);
    for (size_t i = 0; i < world->layout.bundles.count; i++) {
        free_bundle(&world->layout.bundles.items[i]);
    }
    for (size_t i = 0; i < world->layout.pairing.count; i++) {
        free_pairing(&world->layout.pairing.items[i]);
    }
    free_constraints(&world->layout.border);
    free_clusters(&world->layout.clusters);
    p2_tree_free(&world->resting.static_parts);
    p2_tree_free(&world->resting.sleeping_parts);
    p2_tree_free(&world->lookup.tree);
    p2_slots_free(&world->slots);
    free(world->layout.depenetration_pairs.items);
    p2_direct_free(&world->layout.direct);
    p2_proxies_free(&world->layout.proxies);
    p2_found_parts_free(&world->scratch.found);
    FREE_ALL(world->layout.bundles.items, world->layout.flying_bodies.items,
             world->layout.bullet_slots.items, world->layout.breakable_joints.items,
             world->layout.jointed_sleepers.items, world->layout.hubs.items,
             world->layout.hub_copies.items, world->layout.border_pairs.items,
             world->layout.border_manifolds.items, world->layout.border_outcomes.items,
             world->touches.watched.items, world->touches.marks.items,
             world->resting.changed_bodies.items, world->scratch.broken_joints.items,
             world->touches.events.items, world->scratch.motions.items,
             world->scratch.motion_bodies.items, world->scratch.queue.items,
             world->scratch.order.items, world->scratch.sleepy_bodies.items,
             world->resting.next_to_wake.items, world->scratch.convexes.items,
             world->scratch.chunks.items, world->passages.items, world->crossings.waypoints.items,
             world->crossings.found.items, world->accounts.forces.items,
             world->accounts.joints.items, world->accounts.applied.items,
             world->layout.pairing.items);
    free(world);
}

const p2_settings *p2_world_settings(const p2_world *world) {
    return &world->settings;
}

void p2_world_set_gravity(p2_world *world, p2_point gravity) {
    P2_SET_POINT(world->settings, gravity, gravity, world->precise != NULL);
    p2_tune_solver(world);
    for (int32_t id = 0; id < (int32_t)world->bodies.count; id++) {
        if (p2_body_exists(world, id) && p2_is_dynamic(p2_body_at(world, id))) {
            p2_body_wake(world, id);
        }
    }
}

void p2_world_report_contacts(p2_world *world, bool wanted) {
    world->layout.cache.in_rows &= wanted == world->touches.reported;
    world->touches.hints_hold &= wanted;
    world->touches.reported = wanted;
}
