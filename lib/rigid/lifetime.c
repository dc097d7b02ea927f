/* Creating and destroying a world, and its settings. */
#include "rigid/contacts/manifold_kernels.h"
#include "rigid/contacts/proxy_kernels.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/part_trees.h"
#include "rigid/solver/body_kernels.h"
#include "rigid/solver/bounce_kernels.h"
#include "rigid/solver/terms.h"

p2_world *p2_world_create(const p2_settings *settings, p2_simd simd, p2_pool *pool,
                          p2_profile *profile) {
    p2_world *world = malloc(sizeof *world);
    if (world) {
        *world = (p2_world){.settings = *settings,
                            .pool = pool,
                            .profile = profile,
                            .body_kernels = P2_SIMD_SELECT(p2_body_kernels, simd),
                            .proxy_kernels = P2_SIMD_SELECT(p2_proxy_kernels, simd),
                            .manifold_kernels = P2_SIMD_SELECT(p2_manifold_kernels, simd),
                            .contact_kernels = P2_SIMD_SELECT(p2_contact_kernels, simd),
                            .bounce_kernels = P2_SIMD_SELECT(p2_bounce_kernels, simd),
                            .joint_kernels = p2_joint_kernels_for(simd)};
        p2_solver_set_terms(world);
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
    FREE_ALL(contacts->links.items, contacts->lane_pairs.items, contacts->lane_slots_a.items,
             contacts->lane_slots_b.items, contacts->rows.items, contacts->extras.items,
             set->joints.joints.items, set->joints.runs.items, set->joints.blocks.items);
    p2_joint_trees_free(&set->joints.trees);
}

static void free_bundle(p2_bundle *bundle) {
    free_constraints(&bundle->constraints);
    p2_found_parts_free(&bundle->found);
    FREE_ALL(bundle->pairs.items, bundle->earlier_pairs, bundle->manifolds.items,
             bundle->round_pairs.items, bundle->polygon_pairs.items, bundle->special_pairs.items,
             bundle->piece_pairs.items, bundle->seam_links.items, bundle->hub_links.items,
             bundle->bodies_to_wake.items, bundle->impacts.items, bundle->meetings.items,
             bundle->search.parents.items, bundle->search.leaves.items,
             bundle->search.partners.items, bundle->resting_partners.items,
             bundle->foreign_slots.items, bundle->fast_slots.items, bundle->held_touches.items,
             bundle->unsure_pairs.items);
}

static void free_records(p2_world *world) {
    for (size_t i = 0; i < world->fixtures.count; i++) {
        p2_share_release(world->fixtures.items[i].def);
    }
    for (size_t i = 0; i < world->parts.count; i++) {
        free(world->parts.items[i].kept);
        p2_share_release(world->parts.items[i].convex);
    }
    p2_sharing_free(&world->sharing);
    p2_records_free(&world->bodies);
    p2_records_free(&world->fixtures);
    p2_records_free(&world->parts);
    p2_records_free(&world->joints);
    p2_records_free(&world->touches);
}

void p2_world_destroy(p2_world *world) {
    if (!world) {
        return;
    }
    free_records(world);
    for (size_t i = 0; i < world->bundles.count; i++) {
        free_bundle(&world->bundles.items[i]);
    }
    for (size_t i = 0; i < world->spare_pairs.count; i++) {
        free(world->spare_pairs.items[i].items);
    }
    free_constraints(&world->seam);
    p2_tree_free(&world->static_parts);
    p2_tree_free(&world->sleeping_parts);
    p2_tree_free(&world->lookup);
    p2_slots_free(&world->slots);
    p2_proxies_free(&world->proxies);
    p2_found_parts_free(&world->found);
    FREE_ALL(world->bundles.items, world->flying_bodies.items, world->bullet_slots.items,
             world->breakable_joints.items, world->jointed_sleepers.items, world->hubs.items,
             world->hub_copies.items, world->seam_pairs.items, world->seam_manifolds.items,
             world->watched_touches.items, world->touch_marks.items, world->changed_bodies.items,
             world->broken_joints.items, world->events.items, world->motions.items,
             world->motion_bodies.items, world->queue.items, world->order.items,
             world->sleepy_bodies.items, world->next_to_wake.items, world->convexes.items,
             world->spare_pairs.items);
    free(world);
}

const p2_settings *p2_world_settings(const p2_world *world) {
    return &world->settings;
}

void p2_world_set_gravity(p2_world *world, p2_vec2 gravity) {
    world->settings.gravity = gravity;
    p2_solver_set_terms(world);
    for (int32_t id = 0; id < (int32_t)world->bodies.count; id++) {
        if (p2_body_exists(world, id) && p2_is_dynamic(p2_body_at(world, id))) {
            p2_body_wake(world, id);
        }
    }
}

void p2_world_report_contacts(p2_world *world, bool wanted) {
    world->keeping.in_rows &= wanted == world->reports_contacts;
    world->touch_hints_hold &= wanted;
    world->reports_contacts = wanted;
}
