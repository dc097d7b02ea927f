#include "rigid/continuous/sweep.h"

#include "rigid/lane_vectors.h"

enum {
    MAX_ADVANCES = 48,
    MAX_REFINEMENTS = 3,
    MAX_SENSOR_ADVANCES = 8 * MAX_ADVANCES
};

/* A hit may sink in by its tolerance: this many slops, or half of a's thickness if that is less. */
static const float MAX_SINKING = 4;
/* As shares of that tolerance: the gap at which parts have met, the same once refined, the least
 * sinking that makes a hit, and the depth of the corners that count as touching. */
static const float ARRIVAL_GAP = 1.0F / 16;
static const float REFINED_GAP = 1.0F / 8192;
static const float LEAST_SINKING = 1.0F / 32;
static const float TOUCHING_DEPTH = 1.0F / 8;

p2_rotation p2_quick_rotation(float angle) {
    p2_vectors rotation = p2_lanes_rotation(p2_splat(angle));
    return (p2_rotation){rotation.x[0], rotation.y[0]};
}

static p2_rotation rotation_at(const p2_path *path, float time) {
    if (path->turn == 0 || time == 0) {
        return path->rotation;
    }
    return p2_compose_rotations(p2_quick_rotation(time * path->turn), path->rotation);
}

p2_path p2_path_from(const p2_path *path, float time) {
    p2_path rest = *path;
    rest.center = p2_add_scaled(path->center, time, path->travel);
    rest.rotation = rotation_at(path, time);
    rest.travel = p2_scale(1 - time, path->travel);
    rest.turn = (1 - time) * path->turn;
    return rest;
}

typedef struct moment {
    float time;
    p2_convex a, b;
    p2_gap gap;
} moment;

static void place(p2_convex *placed, const p2_swept_part *part, float time) {
    const p2_path *path = part->path;
    const p2_convex *convex = part->convex;
    p2_rotation rotation = rotation_at(path, time);
    p2_vec2 center = p2_add_scaled(path->center, time, path->travel);
    placed->count = convex->count;
    placed->radius = convex->radius;
    for (int32_t i = 0; i < convex->count; i++) {
        placed->vertices[i] =
            p2_add(center, p2_rotate(rotation, p2_sub(convex->vertices[i], path->local_center)));
        placed->normals[i] = p2_rotate(rotation, convex->normals[i]);
    }
}

static void go_to(moment *now, const p2_swept_part *a, const p2_swept_part *b, float time) {
    now->time = time;
    place(&now->a, a, time);
    place(&now->b, b, time);
    now->gap = p2_convex_gap(&now->a, &now->b);
}

/* How long before any corner of the part, moving `toward` a plane, can have come `room` nearer to
 * it than the nearest is now. Each follows a parabola at worst. */
static float safe_time(const p2_convex *placed, const p2_path *path, float time, p2_vec2 toward,
                       float room, float other_speed) {
    p2_vec2 center = p2_add_scaled(path->center, time, path->travel);
    float linear = p2_dot(path->travel, toward) + other_speed;
    float bend = path->turn * path->turn * path->reach;
    float front = p2_convex_support(placed, toward) - placed->radius;
    float soonest = INFINITY;
    for (int32_t i = 0; i < placed->count; i++) {
        float distance = room + (front - p2_dot(placed->vertices[i], toward));
        float speed = linear + path->turn * p2_cross(p2_sub(placed->vertices[i], center), toward);
        float closing = speed + sqrtf(speed * speed + 2 * bend * distance);
        soonest = closing > 0 ? p2_min(soonest, 2 * distance / closing) : soonest;
    }
    /* However fast it spins, it stays within its reach. */
    float clear = room + (front - p2_dot(center, toward)) - path->reach;
    return clear <= 0 ? soonest : linear > 0 ? p2_max(soonest, clear / linear) : INFINITY;
}

/* Conservative advancement. Stops once the gap is under `enough`, without passing `limit`. */
static bool advance(moment *now, const p2_swept_part *a, const p2_swept_part *b, float enough,
                    float limit, int max_advances) {
    for (int i = 0; i < max_advances && now->gap.distance > enough; i++) {
        p2_vec2 normal = now->gap.normal;
        float speed_b = fabsf(b->path->turn) * b->path->reach - p2_dot(b->path->travel, normal);
        float time = now->time + safe_time(&now->a, a->path, now->time, normal,
                                           now->gap.distance - limit, speed_b);
        if (!(time < 1)) {
            return false;
        }
        go_to(now, a, b, time);
    }
    return true;
}

static bool is_behind(const p2_convex *segment, const p2_convex *other) {
    p2_vec2 front = segment->normals[0];
    float middle =
        (p2_convex_support(other, front) - p2_convex_support(other, p2_negate(front))) / 2;
    return middle < p2_dot(segment->vertices[0], front);
}

static bool passes_one_way(const moment *now, const p2_swept_part *a, const p2_swept_part *b) {
    return (a->one_sided &&
            (is_behind(&now->a, &now->b) || p2_dot(now->gap.normal, now->a.normals[0]) <= 0)) ||
           (b->one_sided &&
            (is_behind(&now->b, &now->a) || p2_dot(now->gap.normal, now->b.normals[0]) >= 0));
}

/* Along `tangent`, where the corners lie that are within `margin` of being furthest `toward`. */
static p2_extent_along leading_span(const p2_convex *convex, p2_vec2 toward, p2_vec2 tangent,
                                    float margin) {
    float least = p2_convex_support(convex, toward) - convex->radius - margin;
    p2_extent_along found = {INFINITY, -INFINITY};
    for (int32_t i = 0; i < convex->count; i++) {
        if (p2_dot(convex->vertices[i], toward) >= least) {
            float along = p2_dot(convex->vertices[i], tangent);
            found = (p2_extent_along){p2_min(found.low, along), p2_max(found.high, along)};
        }
    }
    return found;
}

static p2_sweep_hit describe(const moment *now, float margin) {
    p2_vec2 normal = now->gap.normal;
    p2_vec2 tangent = p2_left(normal);
    p2_extent_along of_a = leading_span(&now->a, normal, tangent, margin);
    p2_extent_along of_b = leading_span(&now->b, p2_negate(normal), tangent, margin);
    p2_extent_along shared = {p2_max(of_a.low, of_b.low), p2_min(of_a.high, of_b.high)};
    if (shared.low >= shared.high) {
        shared.low = shared.high = p2_dot(now->gap.point_a, tangent);
    }
    return (p2_sweep_hit){now->time, now->gap.distance > margin, normal, now->gap.point_a, shared};
}

/* How fast the body's point at the gap moves from a toward b. */
static float approach(const p2_path *path, const moment *now) {
    p2_vec2 arm = p2_sub(now->gap.point_a, p2_add_scaled(path->center, now->time, path->travel));
    return p2_dot(path->travel, now->gap.normal) + path->turn * p2_cross(arm, now->gap.normal);
}

/* Whether the overlap at `sunk` comes from the approach at `met`, and not from sliding, rolling or
 * spinning on in between. It does if that approach foretells most of the depth, or some of it at
 * nearly the same point and normal. */
static bool sinks_where_it_met(const p2_swept_part *a, const p2_swept_part *b, const moment *met,
                               const moment *sunk, float tolerance) {
    const float same_direction = 0.995F;
    float foreseen = (approach(a->path, met) - approach(b->path, met)) * (sunk->time - met->time);
    float depth = met->gap.distance - sunk->gap.distance;
    if (foreseen > 0.75F * depth && foreseen < 1.5F * depth) {
        return true;
    }
    return foreseen > depth / 16 && p2_dot(met->gap.normal, sunk->gap.normal) > same_direction &&
           p2_length(p2_sub(met->gap.point_a, sunk->gap.point_a)) < 8 * tolerance;
}

bool p2_sweep_parts(const p2_swept_part *a, const p2_swept_part *b, float slop, float latest,
                    p2_sweep_hit *hit) {
    moment now;
    go_to(&now, a, b, 0);
    float surface = p2_min(now.gap.distance, 0);
    float tolerance = p2_min(a->thickness / 2, MAX_SINKING * slop);
    if (!advance(&now, a, b, surface + ARRIVAL_GAP * tolerance, surface, MAX_ADVANCES) ||
        now.time >= latest) {
        return false;
    }
    /* They meet. It is a hit, at that time, only if they go on to sink in. The deeper they already
     * are, the less they may, so that no number of steps takes a's middle through b. */
    float sinking =
        p2_clamp((a->thickness * 0.75F + surface) / 2, LEAST_SINKING * tolerance, tolerance);
    moment later = now;
    if (!advance(&later, a, b, surface - sinking / 2, surface - sinking, MAX_ADVANCES) ||
        passes_one_way(&later, a, b)) {
        return false;
    }
    bool direct = sinks_where_it_met(a, b, &now, &later, tolerance);
    /* Advancement converges more slowly on a corner than on a face, which would make a corner's hit
     * seem the earlier. */
    if (direct) {
        advance(&now, a, b, surface + REFINED_GAP * tolerance, surface, MAX_REFINEMENTS);
    }
    *hit = describe(direct ? &now : &later, TOUCHING_DEPTH * tolerance);
    return hit->time < latest;
}

bool p2_sweep_overlap(const p2_swept_part *a, const p2_swept_part *b, float slop, float *time,
                      p2_gap *gap) {
    moment now;
    go_to(&now, a, b, 0);
    bool reached = advance(&now, a, b, slop / 4, 0, MAX_SENSOR_ADVANCES);
    *time = now.time;
    *gap = now.gap;
    return reached && now.gap.distance <= slop / 4;
}
