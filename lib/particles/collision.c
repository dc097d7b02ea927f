#include "particles/collision.h"

#include "geometry/convex.h"
#include "particles/surroundings.h"

enum {
    MAX_ADVANCES = 12,
    MAX_SLIDES = 6
};

/* In skins: a way that comes nearer than this is stopped, and the search for that point aims a
 * little nearer still, so that it ends. Being thick, the test cannot slip between two segments. */
static const float LEAST_GAP = 0.5F;
static const float AIMED_GAP = 0.47F;
/* The longest way, in diameters, on which a particle can meet only its approaches. */
static const float FORESEEN_WAY = 1.02F;
/* How far a crushed particle moves aside in a particle step, in diameters. */
static const float CREEP = 0.25F;

/* A particle's way through one particle step. */
typedef struct way {
    const p2_substep *step;
    const p2_chunk *chunk;
    int32_t particle, first_approach;
    p2_vec2 start, end;
    const p2_mover *ignored;
} way;

typedef struct stop {
    float fraction;
    float depth; /* how far the end must move along the normal */
    p2_vec2 normal;
    const p2_mover *mover; /* NULL: nothing is in the way */
} stop;

/* Advances along the way as far as the plane at the nearest point allows, again and again. */
static void sweep(const way *path, const p2_obstacle *obstacle, float distance, p2_vec2 normal,
                  stop *earliest) {
    const p2_mover *mover = &path->step->system->surroundings.movers.items[obstacle->mover];
    float skin = p2_obstacle_skin(path->step, obstacle);
    p2_vec2 start = p2_to_local(mover->from, path->start);
    p2_vec2 move = p2_sub(p2_to_local(mover->to, path->end), start);
    /* A particle that is already inside comes out by one skin at a time. */
    float shortfall = p2_max(-distance, 0);
    float fraction = 0;
    normal = p2_unrotate(mover->from.rotation, normal);
    for (int i = 0; mover != path->ignored && fraction < earliest->fraction; i++) {
        float closing = -p2_dot(normal, move);
        float final_gap = distance + shortfall - closing * (1 - fraction);
        if (!(final_gap < LEAST_GAP * skin)) {
            return;
        }
        if (distance < LEAST_GAP * skin || i == MAX_ADVANCES) {
            *earliest =
                (stop){fraction, skin - final_gap, p2_rotate(mover->to.rotation, normal), mover};
            return;
        }
        fraction = p2_min(fraction + (distance - AIMED_GAP * skin) / closing, 1);
        p2_gap gap = p2_convex_point_gap(obstacle->convex, p2_add_scaled(start, fraction, move));
        distance = gap.distance;
        normal = gap.normal;
    }
}

/* A fast wall can carry a particle further than its approaches foresaw. */
static void sweep_all(const way *path, stop *earliest) {
    const p2_surroundings *around = &path->step->system->surroundings;
    p2_filter filter = p2_group_at(path->step, path->particle)->filter;
    p2_bounds box = p2_bounds_widen(
        p2_bounds_union((p2_bounds){path->start, path->start}, (p2_bounds){path->end, path->end}),
        path->step->system->diameter);
    for (size_t i = 0; i < around->obstacles.count; i++) {
        const p2_obstacle *obstacle = &around->obstacles.items[i];
        if (!p2_bounds_overlap(box, obstacle->swept) ||
            !p2_filters_collide(filter, obstacle->filter)) {
            continue;
        }
        const p2_convex *convex = obstacle->convex;
        p2_transform frame = around->movers.items[obstacle->mover].from;
        p2_vec2 local = p2_to_local(frame, path->start);
        if (!obstacle->one_sided ||
            p2_dot(convex->normals[0], p2_sub(local, convex->vertices[0])) >= 0) {
            p2_gap gap = p2_convex_point_gap(convex, local);
            sweep(path, obstacle, gap.distance, p2_rotate(frame.rotation, gap.normal), earliest);
        }
    }
}

static inline bool may_stop(const p2_substep *step, const p2_approach *approach, p2_vec2 move) {
    const p2_obstacle *obstacle = &step->system->surroundings.obstacles.items[approach->obstacle];
    return approach->distance + p2_dot(approach->normal, move) <
           p2_obstacle_skin(step, obstacle) + 2 * obstacle->travel;
}

static stop find_stop(const way *path) {
    const p2_substep *step = path->step;
    const p2_approach *approaches = path->chunk->approaches.items;
    p2_vec2 move = p2_sub(path->end, path->start);
    float foreseen = FORESEEN_WAY * step->system->diameter;
    stop earliest = {.fraction = INFINITY};
    if (p2_dot(move, move) > foreseen * foreseen) {
        sweep_all(path, &earliest);
        return earliest;
    }
    for (int32_t i = path->first_approach; i != P2_NONE; i = approaches[i].next) {
        if (may_stop(step, &approaches[i], move)) {
            sweep(path, &step->system->surroundings.obstacles.items[approaches[i].obstacle],
                  approaches[i].distance, approaches[i].normal, &earliest);
        }
    }
    return earliest;
}

/* An inelastic impact along the normal. Returns what it does to the body. */
static p2_shove absorb(const p2_system *system, const p2_mover *mover, int32_t particle,
                       p2_vec2 normal) {
    p2_vec2 arm = p2_sub(p2_position_at(system, particle), mover->center);
    p2_vec2 slip = p2_sub(p2_mover_velocity_at(mover, arm), p2_velocity_in(&system->now, particle));
    float change = p2_max(p2_dot(slip, normal), 0) /
                   (1 + system->mass * p2_mover_mobility(mover, arm, normal));
    p2_add_velocity(&system->now, particle, change, normal);
    return p2_push_at(arm, p2_scale(-system->mass * change, normal));
}

static void take_hit(const way *path, p2_chunk *chunk, stop hit) {
    const p2_mover *movers = path->step->system->surroundings.movers.items;
    if (!p2_mover_yields(hit.mover)) {
        (void)absorb(path->step->system, hit.mover, path->particle, hit.normal);
    } else if (!p2_array_push(&chunk->impacts,
                              (p2_particle_impact){path->particle, (int32_t)(hit.mover - movers),
                                                   hit.normal})) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
    }
}

static p2_vec2 carried_by(const p2_mover *mover, p2_vec2 point) {
    return mover->moves ? p2_to_world(mover->to, p2_to_local(mover->from, point)) : point;
}

/* Of two bodies that crush a particle, the one that it must not pass: a tank before a paddle, and
 * a paddle before a float. */
static bool is_firmer(const p2_mover *a, const p2_mover *b) {
    return a->inverse_mass != b->inverse_mass ? a->inverse_mass < b->inverse_mass
                                              : !a->moves && b->moves;
}

/* Lets a particle creep out of a body along a floor or a seam, unless another is in the way. */
static void squeeze_out(way *path, const p2_mover *body, p2_vec2 along) {
    float creep = CREEP * path->step->system->diameter;
    way out = *path;
    out.ignored = body;
    out.end = p2_add_scaled(
        path->end, p2_dot(along, p2_sub(path->start, body->center)) < 0 ? -creep : creep, along);
    stop hit = find_stop(&out);
    if (hit.mover) {
        out.end = p2_add_scaled(out.end, hit.depth, hit.normal);
    }
    if (!hit.mover || !find_stop(&out).mover) {
        path->end = out.end;
    }
}

static void collide_particle(way *path, p2_chunk *chunk) {
    stop firm = {0};
    const p2_mover *other = NULL;
    for (int i = 0; i <= MAX_SLIDES; i++) {
        stop hit = find_stop(path);
        if (!hit.mover) {
            return;
        }
        if (!firm.mover || is_firmer(hit.mover, firm.mover)) {
            other = firm.mover;
            firm = hit;
        } else if (hit.mover != firm.mover) {
            other = hit.mover;
        }
        path->end = p2_add_scaled(path->end, hit.depth, hit.normal);
        take_hit(path, chunk, hit);
    }
    /* There is no room: it is wedged, crushed, or buried between two parts of one body. */
    path->end = carried_by(firm.mover, path->start);
    bool buried = path->chunk->approaches.items[path->first_approach].distance < 0;
    if (other ? p2_mover_yields(other) : buried) {
        squeeze_out(path, other ? other : firm.mover, p2_left(firm.normal));
    }
}

void p2_collide_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->nearest.count; i++) {
        const p2_approach *nearest = &chunk->approaches.items[chunk->nearest.items[i]];
        int32_t particle = nearest->particle;
        p2_vec2 start = p2_position_at(system, particle);
        p2_vec2 end = {system->next.x[particle], system->next.y[particle]};
        if ((nearest->next == P2_NONE && !may_stop(step, nearest, p2_sub(end, start))) ||
            (system->now.flags[particle] & P2_PARTICLE_UNYIELDING)) {
            continue;
        }
        way path = {step, chunk, particle, chunk->nearest.items[i], start, end, NULL};
        collide_particle(&path, chunk);
        system->next.x[particle] = path.end.x;
        system->next.y[particle] = path.end.y;
    }
}

void p2_resolve_impacts(const p2_substep *step) {
    p2_mover *movers = step->system->surroundings.movers.items;
    for (size_t i = 0; i < p2_chunk_count(step->system); i++) {
        const p2_chunk *chunk = &step->system->chunks.items[i];
        for (size_t k = 0; k < chunk->impacts.count; k++) {
            p2_particle_impact impact = chunk->impacts.items[k];
            p2_mover *mover = &movers[impact.mover];
            p2_mover_push(mover, absorb(step->system, mover, impact.particle, impact.normal));
        }
    }
}
