/* Continuous collision of particles with fixtures, in the frame of each body, so that a wall which
 * sweeps over a particle stops it too. A stopped particle slides, and does not bounce. */
#include "geometry/convex.h"
#include "particles/passes.h"
#include "particles/readouts.h"
#include "particles/surroundings.h"

enum {
    MAX_ADVANCES = 12,
    MAX_SLIDES = 6
};

/* In skins. A path is stopped where it comes within LEAST_GAP of a part, so it cannot slip between
 * two segments. Each advance aims at AIMED_GAP, a little nearer, so that the search ends. */
static const float LEAST_GAP = 0.5F;
static const float AIMED_GAP = 0.47F;
/* The longest path, in ranges, on which a particle can meet no part but those of its contacts. */
static const float FORESEEN_PATH = 1.02F;
/* How far a crushed particle moves aside in a particle step, in ranges. */
static const float CREEP = 0.25F;

/* A particle's path through one particle step. */
typedef struct motion {
    const p2_substep *step;
    const p2_chunk *chunk;
    int32_t particle, first_contact;
    p2_vec2 start, end;
    const p2_stand_in *ignored;
} motion;

typedef struct stop {
    float fraction;
    float depth; /* how far the end must move along the normal */
    p2_vec2 normal;
    const p2_stand_in *stand_in; /* NULL: nothing is in the way */
    const p2_obstacle *obstacle;
} stop;

/* Conservative advancement: goes as far as the plane at the nearest point allows, and repeats. */
static void sweep(const motion *path, const p2_obstacle *obstacle, float distance, p2_vec2 normal,
                  stop *earliest) {
    const p2_stand_in *stand_in = p2_stand_in_at(path->step->system, obstacle->stand_in);
    float skin = p2_obstacle_skin(path->step, obstacle);
    p2_vec2 start = p2_to_local(stand_in->from, path->start);
    p2_vec2 move = p2_sub(p2_to_local(stand_in->to, path->end), start);
    /* A particle that is already inside comes out by one skin at a time. */
    float shortfall = p2_max(-distance, 0);
    float fraction = 0;
    normal = p2_unrotate(stand_in->from.rotation, normal);
    for (int i = 0; stand_in != path->ignored && fraction < earliest->fraction; i++) {
        float closing = -p2_dot(normal, move);
        float final_gap = distance + shortfall - closing * (1 - fraction);
        if (!(final_gap < LEAST_GAP * skin)) {
            return;
        }
        if (distance < LEAST_GAP * skin || i == MAX_ADVANCES) {
            *earliest = (stop){fraction, skin - final_gap, p2_rotate(stand_in->to.rotation, normal),
                               stand_in, obstacle};
            return;
        }
        fraction = p2_min(fraction + (distance - AIMED_GAP * skin) / closing, 1);
        p2_gap gap = p2_convex_point_gap(obstacle->convex, p2_add_scaled(start, fraction, move));
        distance = gap.distance;
        normal = gap.normal;
    }
}

/* A fast wall can carry a particle further than its contacts foresaw. */
static void sweep_all(const motion *path, stop *earliest) {
    const p2_surroundings *around = &path->step->system->surroundings;
    p2_filter filter = p2_group_at(path->step, path->particle)->filter;
    p2_bounds box =
        p2_bounds_widen(p2_bounds_between(path->start, path->end), path->step->system->range);
    for (size_t i = 0; i < around->obstacles.count; i++) {
        const p2_obstacle *obstacle = &around->obstacles.items[i];
        if (!p2_bounds_overlap(box, obstacle->swept) ||
            !p2_filters_collide(filter, obstacle->filter)) {
            continue;
        }
        const p2_convex *convex = obstacle->convex;
        p2_transform frame = around->stand_ins.items[obstacle->stand_in].from;
        p2_vec2 local = p2_to_local(frame, path->start);
        if (!obstacle->one_sided ||
            p2_dot(convex->normals[0], p2_sub(local, convex->vertices[0])) >= 0) {
            p2_gap gap = p2_convex_point_gap(convex, local);
            sweep(path, obstacle, gap.distance, p2_rotate(frame.rotation, gap.normal), earliest);
        }
    }
}

static inline bool may_stop(const p2_substep *step, const p2_body_contact *contact, p2_vec2 move) {
    const p2_obstacle *obstacle = p2_obstacle_at(step->system, contact->obstacle);
    return contact->distance + p2_dot(contact->normal, move) <
           p2_obstacle_skin(step, obstacle) + 2 * obstacle->travel;
}

static stop find_stop(const motion *path) {
    const p2_substep *step = path->step;
    const p2_body_contact *contacts = path->chunk->contacts.items;
    p2_vec2 move = p2_sub(path->end, path->start);
    float foreseen = FORESEEN_PATH * step->system->range;
    stop earliest = {.fraction = INFINITY};
    if (p2_dot(move, move) > foreseen * foreseen) {
        sweep_all(path, &earliest);
        return earliest;
    }
    for (int32_t i = path->first_contact; i != P2_NONE; i = contacts[i].next) {
        if (may_stop(step, &contacts[i], move)) {
            sweep(path, p2_obstacle_at(step->system, contacts[i].obstacle), contacts[i].distance,
                  contacts[i].normal, &earliest);
        }
    }
    return earliest;
}

/* An inelastic impact along the normal. */
static void absorb(const p2_substep *step, p2_chunk *chunk, p2_particle_impact impact) {
    const p2_system *system = step->system;
    const int32_t number = p2_obstacle_at(system, impact.obstacle)->stand_in;
    p2_stand_in *stand_in = p2_stand_in_at(system, number);
    const float mass = p2_mass_at(step, impact.particle);
    p2_vec2 arm = p2_sub(p2_position_at(system, impact.particle), stand_in->center);
    p2_vec2 slip = p2_sub(p2_stand_in_velocity_at(stand_in, arm),
                          p2_velocity_in(&system->now, impact.particle));
    float change = p2_max(p2_dot(slip, impact.normal), 0) /
                   (1 + mass * p2_stand_in_inverse_mass(stand_in, arm, impact.normal));
    p2_add_velocity(&system->now, impact.particle, change, impact.normal);
    if (p2_stand_in_is_dynamic(stand_in)) {
        p2_stand_in_push(stand_in, p2_wrench_at(arm, p2_scale(-mass * change, impact.normal)));
    }
    p2_note_push(step, chunk,
                 (p2_noted_push){impact.particle, impact.obstacle, number,
                                 p2_scale(mass * change, impact.normal), P2_NONE});
}

static void take_hit(const motion *path, p2_chunk *chunk, stop hit) {
    const p2_obstacle *obstacles = path->step->system->surroundings.obstacles.items;
    p2_particle_impact impact = {path->particle, (int32_t)(hit.obstacle - obstacles), hit.normal};
    if (!p2_stand_in_is_dynamic(hit.stand_in)) {
        absorb(path->step, chunk, impact);
    } else if (!p2_array_push(&chunk->impacts, impact)) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
    }
}

static p2_vec2 carried_by(const p2_stand_in *stand_in, p2_vec2 point) {
    return stand_in->moves ? p2_to_world(stand_in->to, p2_to_local(stand_in->from, point)) : point;
}

/* Of two bodies that crush a particle, the one that it must not pass: a tank before a paddle, and
 * a paddle before a float. */
static bool has_priority(const p2_stand_in *a, const p2_stand_in *b) {
    return a->inverse_mass != b->inverse_mass ? a->inverse_mass < b->inverse_mass
                                              : !a->moves && b->moves;
}

/* Lets a particle creep out of a body along a floor or between two parts, unless another is in the
 * way. */
static void squeeze_out(motion *path, const p2_stand_in *body, p2_vec2 along) {
    float creep = CREEP * path->step->system->range;
    motion out = *path;
    out.ignored = body;
    out.end = p2_add_scaled(
        path->end, p2_dot(along, p2_sub(path->start, body->center)) < 0 ? -creep : creep, along);
    stop hit = find_stop(&out);
    if (hit.stand_in) {
        out.end = p2_add_scaled(out.end, hit.depth, hit.normal);
    }
    if (!hit.stand_in || !find_stop(&out).stand_in) {
        path->end = out.end;
    }
}

static void collide_particle(motion *path, p2_chunk *chunk) {
    stop firm = {0}; /* against the body that has priority */
    const p2_stand_in *other = NULL;
    for (int i = 0; i <= MAX_SLIDES; i++) {
        stop hit = find_stop(path);
        if (!hit.stand_in) {
            return;
        }
        if (!firm.stand_in || has_priority(hit.stand_in, firm.stand_in)) {
            other = firm.stand_in;
            firm = hit;
        } else if (hit.stand_in != firm.stand_in) {
            other = hit.stand_in;
        }
        path->end = p2_add_scaled(path->end, hit.depth, hit.normal);
        take_hit(path, chunk, hit);
    }
    /* There is no room: it is wedged, crushed, or buried between two parts of one body. */
    path->end = carried_by(firm.stand_in, path->start);
    bool buried = path->chunk->contacts.items[path->first_contact].distance < 0;
    if (other ? p2_stand_in_is_dynamic(other) : buried) {
        squeeze_out(path, other ? other : firm.stand_in, p2_left(firm.normal));
    }
}

void p2_collide_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->nearest.count; i++) {
        const p2_body_contact *nearest = &chunk->contacts.items[chunk->nearest.items[i]];
        int32_t particle = nearest->particle;
        p2_vec2 start = p2_position_at(system, particle);
        p2_vec2 end = {system->next.x[particle], system->next.y[particle]};
        if ((nearest->next == P2_NONE && !may_stop(step, nearest, p2_sub(end, start))) ||
            (system->now.flags[particle] & (P2_PARTICLE_UNYIELDING | P2_PARTICLE_FIXED))) {
            continue;
        }
        motion path = {step, chunk, particle, chunk->nearest.items[i], start, end, NULL};
        collide_particle(&path, chunk);
        system->next.x[particle] = path.end.x;
        system->next.y[particle] = path.end.y;
    }
}

void p2_resolve_impacts(const p2_substep *step) {
    for (size_t i = 0; i < p2_chunk_count(step->system); i++) {
        p2_chunk *chunk = &step->system->chunks.items[i];
        for (size_t k = 0; k < chunk->impacts.count; k++) {
            absorb(step, chunk, chunk->impacts.items[k]);
        }
    }
}
