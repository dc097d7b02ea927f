#include "rigid/signs.h"

#include "rigid/continuous/paths.h"
#include "rigid/parts.h"

/* What is allowed. An overlap must pass both of its bounds; the second is a share of the thinner
 * part's half-width. */
static const float OVERLAP_IN_SLOPS = 4;
static const float OVERLAP_IN_THICKNESSES = 0.06F;
static const float JOINT_LENGTH_IN_SLOPS = 5;
static const float JOINT_ANGLE = 0.1F;

/* A step that changed a relative velocity by more than this share had a collision in it. */
static const float MOST_FREE_CHANGE = 0.125F;
static const int BISECTIONS = 8;

/* Looking for tunnels is paid for in searches of the broad phase's tree. A step earns a share of
 * its own cost, and a run may spend this many ahead: more if it asks for the work account. */
static const float SEARCHES_AHEAD = 640;
static const float SEARCHES_AHEAD_WITH_WORK = 4096;
static const float SEARCHES_FOR_A_STEP = 0.1F;
static const float SEARCHES_FOR_A_BODY = 0.003F;
static const float SEARCHES_FOR_A_GAP = 2;
static const float SEARCHES_FOR_A_SCANNED_SLOT = 0.02F;

void p2_world_watch_tunnelling(p2_world *world, bool wanted) {
    world->watch.for_tunnels = wanted;
}

void p2_world_request_survey(p2_world *world) {
    world->watch.survey_is_due = true;
}

p2_error_signs p2_world_take_signs(p2_world *world) {
    p2_error_signs signs = world->watch.signs;
    world->watch.signs = p2_no_signs();
    world->watch.survey_is_due = false;
    return signs;
}

/* ---- Overlaps and joints ---- */

/* What cannot yield, such as a line on the ground, does not count as thin. */
static float allowed_overlap(const p2_world *world, const p2_part *a, const p2_part *b) {
    float thickness =
        p2_min(p2_is_dynamic(p2_body_at(world, a->body)) ? p2_part_thickness(a) : INFINITY,
               p2_is_dynamic(p2_body_at(world, b->body)) ? p2_part_thickness(b) : INFINITY);
    return p2_max(OVERLAP_IN_SLOPS * world->step.slop, OVERLAP_IN_THICKNESSES * thickness);
}

float p2_excessive_overlap(const p2_world *world, const int32_t fixtures[2]) {
    float deepest = 0;
    P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, fixtures[0]), first) {
        P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, fixtures[1]), second) {
            const p2_part *a = p2_part_at(world, first);
            const p2_part *b = p2_part_at(world, second);
            float depth =
                p2_parts_should_collide(world, a, b) ? -p2_parts_gap(world, a, b).distance : 0;
            deepest = depth > allowed_overlap(world, a, b) ? p2_max(deepest, depth) : deepest;
        }
    }
    return deepest;
}

static void survey_overlaps(p2_world *world) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    float worst = 1;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t i = 0; i < bundle->pairs.count; i++) {
            float depth = -p2_min_gap(&bundle->manifolds.items[i]);
            if (depth <= worst * OVERLAP_IN_SLOPS * world->step.slop) {
                continue;
            }
            const p2_part *a = p2_part_at(world, proxies[bundle->pairs.items[i].proxy_a].part);
            const p2_part *b = p2_part_at(world, bundle->pairs.items[i].part_b);
            if (depth > worst * allowed_overlap(world, a, b)) {
                worst = depth / allowed_overlap(world, a, b);
                world->watch.signs.overlapping[0] = a->fixture;
                world->watch.signs.overlapping[1] = b->fixture;
            }
        }
    }
}

/* As a multiple of what is allowed. */
static p2_joint_error joint_excess(const p2_world *world, p2_joint_error error) {
    return (p2_joint_error){error.length / (JOINT_LENGTH_IN_SLOPS * world->step.slop),
                            error.angle / JOINT_ANGLE};
}

p2_joint_error p2_excessive_joint_error(const p2_world *world, int32_t joint) {
    p2_joint_error error = p2_joint_get_error(world, joint);
    p2_joint_error excess = joint_excess(world, error);
    return (p2_joint_error){excess.length > 1 ? error.length : 0,
                            excess.angle > 1 ? error.angle : 0};
}

static void survey_joints(p2_world *world) {
    float worst = 1;
    for (size_t i = 0; world->layout.has_joints && i <= world->layout.bundle_count; i++) {
        const p2_joint_set *set = &p2_constraints_at(&world->layout, i)->joints;
        for (size_t k = 0; k < set->joints.count; k++) {
            p2_joint_error excess =
                joint_excess(world, p2_joint_get_error(world, set->joints.items[k].joint));
            if (p2_max(excess.length, excess.angle) > worst) {
                worst = p2_max(excess.length, excess.angle);
                world->watch.signs.open_joint = set->joints.items[k].joint;
            }
        }
    }
}

/* ---- Tunnels ---- */

/* Its velocity at the end of the step, and by how much the step changed that. */
static p2_vec2 velocity_of(const p2_world *world, const p2_body *body, p2_vec2 *change) {
    p2_velocity now = p2_motion_of(world, body).velocity;
    p2_velocity before = body->slot == P2_NONE ? now : world->slots.earlier_velocity[body->slot];
    *change = (p2_vec2){now.x - before.x, now.y - before.y};
    return (p2_vec2){now.x, now.y};
}

/* The gap when `a` was that share of its travel back from where it is. */
static p2_gap gap_before(p2_world *world, const p2_convex *a, const p2_convex *b, p2_vec2 travel,
                         float share) {
    p2_convex earlier = p2_convex_placed(a, (p2_transform){p2_scale(-share, travel), {1, 0}});
    world->watch.searches_owed += SEARCHES_FOR_A_GAP;
    return p2_convex_gap(&earlier, b);
}

/* Whether a went from one side of b to the other, and deep into it on the way. The gap is a convex
 * function of time, so bisection on its slope finds the deepest moment. */
static bool went_through(p2_world *world, const p2_part *a, const p2_part *b, p2_vec2 travel) {
    p2_convex first = p2_convex_placed(a->convex, p2_body_frame(world, p2_body_at(world, a->body)));
    p2_convex second =
        p2_convex_placed(b->convex, p2_body_frame(world, p2_body_at(world, b->body)));
    p2_gap end = gap_before(world, &first, &second, travel, 0);
    if (end.distance + p2_dot(end.normal, travel) >= 0 || p2_dot(end.normal, travel) >= 0) {
        return false;
    }
    float deep =
        p2_max(p2_min(p2_part_thickness(a), p2_part_thickness(b)) / 2, 2 * world->step.slop);
    p2_gap start = gap_before(world, &first, &second, travel, 1);
    if (start.distance < -deep || p2_dot(start.normal, travel) <= 0) {
        return false;
    }
    float shares[2] = {0, 1};
    for (int i = 0; i < BISECTIONS; i++) {
        float share = (shares[0] + shares[1]) / 2;
        p2_gap gap = gap_before(world, &first, &second, travel, share);
        if (gap.distance < -deep) {
            return true;
        }
        shares[p2_dot(gap.normal, travel) > 0] = share;
    }
    return false;
}

static bool is_solid(const p2_world *world, const p2_part *part) {
    return !p2_part_material(world, part)->sensor && !p2_part_is_one_sided(world, part);
}

/* Only bodies that have not collided in this step moved on the straight line that is tested. */
static void try_passing(p2_world *world, const p2_body *body, const p2_part *other) {
    const p2_body *partner = p2_body_at(world, other->body);
    p2_vec2 changes[2];
    p2_vec2 velocity =
        p2_sub(velocity_of(world, body, &changes[0]), velocity_of(world, partner, &changes[1]));
    float speed = p2_length(velocity);
    if (speed * world->step.dt < p2_min(body->thickness, p2_part_thickness(other)) ||
        p2_length(p2_sub(changes[0], changes[1])) > MOST_FREE_CHANGE * speed ||
        (world->settings.continuous && partner->def->type == P2_BODY_STATIC) ||
        !is_solid(world, other)) {
        return;
    }
    P2_EACH_PART (world, body, id) {
        const p2_part *own = p2_part_at(world, id);
        if (is_solid(world, own) && p2_parts_should_collide(world, own, other) &&
            went_through(world, own, other, p2_scale(world->step.dt, velocity))) {
            world->watch.signs.tunnelled[0] = own->fixture;
            world->watch.signs.tunnelled[1] = other->fixture;
            world->watch.signs.tunnel_speed = speed;
        }
    }
}

/* Of two bodies, the faster finds the other, which can have come from as far as it went itself. */
static void follow_fast_body(p2_world *world, size_t slot) {
    p2_motion motion = p2_motion_in_slot(&world->slots, slot);
    p2_vec2 back = p2_scale(-world->step.dt, p2_velocity_of(&motion));
    p2_bounds box = p2_swept_bounds(p2_center_of(&motion), back,
                                    world->slots.extents[slot].extent + p2_length(back));
    p2_int_array *ids = &world->scratch.found.ids;
    ids->count = 0;
    p2_world_check(world, p2_find_awake_parts(world, box, &world->scratch.order, ids) &&
                              p2_tree_query(&world->resting.sleeping_parts, box, ids) &&
                              (world->settings.continuous ||
                               p2_tree_query(&world->resting.static_parts, box, ids)));
    world->watch.searches_owed += 1 + (float)ids->count / 4;
    int32_t body = world->slots.body[slot];
    for (size_t i = 0; i < ids->count; i++) {
        const p2_part *other = p2_part_at(world, ids->items[i]);
        if (other->body != body) {
            try_passing(world, p2_body_at(world, body), other);
        }
    }
}

static bool may_search(const p2_world *world) {
    float ahead =
        world->accounts.kept & P2_ACCOUNT_WORK ? SEARCHES_AHEAD_WITH_WORK : SEARCHES_AHEAD;
    return world->watch.searches_owed < ahead && world->watch.signs.tunnelled[0] == P2_NONE;
}

/* It starts at another bundle in each step, since it may not get through them all. */
static void look_for_tunnels(p2_world *world) {
    const p2_layout *layout = &world->layout;
    float earned = SEARCHES_FOR_A_STEP + SEARCHES_FOR_A_BODY * (float)world->slots.count;
    world->watch.searches_owed = p2_max(world->watch.searches_owed - earned, 0);
    for (size_t i = 0; i < layout->bundle_count && may_search(world); i++) {
        const p2_bundle *bundle =
            &layout->bundles.items[layout->bundle_count == 1
                                       ? 0
                                       : (i + (size_t)world->step_count) % layout->bundle_count];
        if (!(bundle->summary.status & P2_STATUS_FAST)) {
            continue;
        }
        size_t end = p2_end_of_bodies(layout, bundle);
        world->watch.searches_owed +=
            SEARCHES_FOR_A_SCANNED_SLOT * (float)(end - bundle->first_slot);
        for (size_t slot = bundle->first_slot; slot < end && may_search(world); slot++) {
            bool swept = world->slots.traits[slot].is_bullet && world->settings.continuous;
            if ((world->slots.status[slot] & P2_STATUS_FAST) && !swept) {
                follow_fast_body(world, slot);
            }
        }
    }
}

void p2_look_for_signs(p2_world *world) {
    if (world->watch.for_tunnels) {
        look_for_tunnels(world);
    }
    if (world->watch.survey_is_due) {
        world->watch.survey_is_due = false;
        survey_overlaps(world);
        survey_joints(world);
    }
}
