/* Walls as SPH sees them. The part of a particle's support that a wall hides is its *shadow*, and
 * counts as more of the particle's own material. Integrals over it are exact along each ray of a
 * fan, so any shape, overlap or thinness of walls is the same case. */
#include "particles/continuum/continuum.h"
#include "particles/diagonals.h"

enum {
    RAYS = 32
};

/* The sine of (k + 1/2) / RAYS turns, for a turn and a quarter: from RAYS / 4 on, it is the
 * cosine. The fan starts at the nearest wall, so a flat wall pushes exactly along its normal. */
#define C0 0.99518473F
#define C1 0.95694034F
#define C2 0.88192126F
#define C3 0.77301045F
#define C4 0.63439328F
#define C5 0.47139674F
#define C6 0.29028468F
#define C7 0.09801714F
static const float SINES[RAYS + RAYS / 4] = {
    C7,  C6,  C5,  C4,  C3,  C2,  C1,  C0,  C0,  C1,  C2,  C3,  C4, C5, C6, C7, -C7, -C6, -C5, -C4,
    -C3, -C2, -C1, -C0, -C0, -C1, -C2, -C3, -C4, -C5, -C6, -C7, C7, C6, C5, C4, C3,  C2,  C1,  C0};

/* In ranges. Edges overlap by this much, so that no ray slips between two. */
static const float OVERHANG = 1e-3F;
/* In ranges. A wall's drag grows as 1 / distance, until this near. */
static const float NEAREST_DRAG = 0.05F;

/* A straight piece of an outline, from a point. */
typedef struct face {
    p2_vec2 start, normal;
    float length;
} face;

P2_INLINE face face_of(const p2_convex *convex, int32_t number, p2_transform frame) {
    p2_vec2 start = convex->vertices[number];
    p2_vec2 normal = convex->normals[number];
    p2_vec2 end = p2_convex_edge_end(convex, number);
    return (face){p2_to_world(frame, p2_add_scaled(start, convex->radius, normal)),
                  p2_rotate(frame.rotation, normal), p2_cross(normal, p2_sub(end, start))};
}

P2_INLINE p2_floats dot_with(p2_vectors vectors, p2_vec2 direction) {
    return vectors.x * direction.x + vectors.y * direction.y;
}

/* ---- Separating pairs across a wall. Each test gives the same answer from both ends ---- */

typedef struct separator {
    const p2_substep *step;
    const p2_obstacle *obstacle;
    p2_block block;
    p2_ints touching; /* the lanes whose particles have a contact with the obstacle */
} separator;

static void separate_lanes(const separator *wall, ptrdiff_t diagonal, p2_ints crossing) {
    const p2_system *system = wall->step->system;
    crossing &= p2_distances(&wall->block, diagonal) < system->range * system->range;
    for (unsigned lanes = p2_mask_bits(crossing); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        int32_t other = (int32_t)p2_partner(&wall->block, diagonal) + lane;
        if (p2_filters_collide(p2_group_at(wall->step, other)->filter, wall->obstacle->filter)) {
            wall->block.distances[diagonal * P2_LANES + lane] = INFINITY;
        }
    }
}

P2_INLINE p2_vectors seen_from(const p2_columns *now, ptrdiff_t index, p2_vec2 point) {
    return (p2_vectors){p2_load(now->x + index) - point.x, p2_load(now->y + index) - point.y};
}

/* Whether any partner may lie on another side than a near lane. Diagonals overlap, so a few of
 * them hold all the partners. */
P2_INLINE bool reaches_across(const p2_columns *now, const p2_block *block, face edge,
                              unsigned in_front, unsigned near) {
    if (in_front != 0 && in_front != near) {
        return true;
    }
    const p2_ints own = p2_splat_int(in_front ? -1 : 0);
    p2_ints across = {0};
    ptrdiff_t untested = PTRDIFF_MIN;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        if (k + 1 == block->count || p2_partner(block, k + 1) > untested) {
            across |= own ^ (dot_with(seen_from(now, partner, edge.start), edge.normal) > 0);
            untested = partner + P2_LANES;
        }
    }
    return p2_any(across);
}

P2_INLINE void separate_by_face(const separator *wall, face edge) {
    const p2_system *system = wall->step->system;
    const p2_vectors own = seen_from(&system->now, wall->block.first, edge.start);
    const p2_floats own_side = dot_with(own, edge.normal);
    const p2_ints near = wall->touching & (p2_lanes_abs(own_side) < P2_SAFE_RANGE * system->range);
    const float overhang = OVERHANG * system->range;
    if (!p2_any(near) || !reaches_across(&system->now, &wall->block, edge,
                                         p2_mask_bits(near & (own_side > 0)), p2_mask_bits(near))) {
        return;
    }
    for (ptrdiff_t k = 0; k < wall->block.count; k++) {
        p2_vectors other = seen_from(&system->now, p2_partner(&wall->block, k), edge.start);
        p2_floats side = dot_with(other, edge.normal);
        p2_ints crossing = near & ((side > 0) ^ (own_side > 0));
        if (p2_any(crossing)) {
            p2_vec2 tangent = p2_left(edge.normal);
            p2_floats along =
                (dot_with(own, tangent) * side - dot_with(other, tangent) * own_side) /
                (side - own_side);
            separate_lanes(wall, k,
                           crossing & (along > -overhang) & (along < edge.length + overhang));
        }
    }
}

P2_INLINE void separate_by_disc(const separator *wall, p2_vec2 center, float radius) {
    const p2_columns *now = &wall->step->system->now;
    const p2_vectors own = seen_from(now, wall->block.first, center);
    for (ptrdiff_t k = 0; k < wall->block.count; k++) {
        p2_vectors other = seen_from(now, p2_partner(&wall->block, k), center);
        p2_vectors middle = p2_vectors_scale(p2_splat(0.5F), p2_vectors_add(own, other));
        p2_vectors line = p2_vectors_sub(own, other);
        p2_floats share = p2_vectors_dot(middle, line) / (p2_vectors_dot(line, line) + FLT_MIN);
        p2_vectors nearest = p2_vectors_add_scaled(
            middle, -p2_lanes_clamp(share, p2_splat(-0.5F), p2_splat(0.5F)), line);
        p2_ints crossing = wall->touching & (p2_vectors_dot(nearest, nearest) < radius * radius);
        if (p2_any(crossing)) {
            separate_lanes(wall, k, crossing);
        }
    }
}

static void separate_block(const separator *wall) {
    const p2_convex *convex = wall->obstacle->convex;
    p2_transform frame = p2_stand_in_at(wall->step->system, wall->obstacle->stand_in)->from;
    int32_t faces = convex->count > 2 || convex->radius > 0 ? convex->count : 1;
    for (int32_t i = 0; i < faces && convex->count > 1; i++) {
        separate_by_face(wall, face_of(convex, i, frame));
    }
    for (int32_t i = 0; i < convex->count && convex->radius > 0; i++) {
        separate_by_disc(wall, p2_to_world(frame, convex->vertices[i]), convex->radius);
    }
}

/* A one-sided wall separates no pair, since only one end would know of it. */
static void separate_pairs(const p2_substep *step, const p2_chunk *chunk) {
    const p2_body_contact *contacts = chunk->contacts.items;
    for (size_t i = 0; i < chunk->contacts.count;) {
        int32_t obstacle = contacts[i].obstacle;
        int32_t first = contacts[i].particle / P2_LANES * P2_LANES;
        separator wall = {step, p2_obstacle_at(step->system, obstacle), p2_block_at(chunk, first),
                          p2_splat_int(0)};
        for (; i < chunk->contacts.count && contacts[i].obstacle == obstacle &&
               contacts[i].particle < first + P2_LANES;
             i++) {
            wall.touching |= p2_lane_numbers() == contacts[i].particle - first;
        }
        if (!wall.obstacle->one_sided) {
            separate_block(&wall);
        }
    }
}

/* ---- Casting rays, one a lane ---- */

typedef struct fan {
    float x[RAYS], y[RAYS];
    float length[RAYS]; /* to the nearest wall, or the range */
    float normal_x[RAYS], normal_y[RAYS];
    int32_t contact[RAYS];
} fan;

P2_INLINE void shorten(fan *rays, int first, p2_ints hit, p2_floats length, p2_vectors normal,
                       int32_t contact) {
    p2_floats before = p2_load(rays->length + first);
    hit &= length < before;
    p2_store(rays->length + first, p2_select(hit, length, before));
    p2_store(rays->normal_x + first, p2_select(hit, normal.x, p2_load(rays->normal_x + first)));
    p2_store(rays->normal_y + first, p2_select(hit, normal.y, p2_load(rays->normal_y + first)));
    p2_store_ints(rays->contact + first,
                  (hit & contact) | (~hit & p2_load_ints(rays->contact + first)));
}

P2_INLINE void cast_at_face(fan *rays, p2_vec2 origin, face edge, float range, int32_t contact) {
    p2_vec2 tangent = p2_left(edge.normal);
    float side = p2_dot(p2_sub(origin, edge.start), edge.normal);
    float start = p2_dot(p2_sub(origin, edge.start), tangent);
    for (int i = 0; i < RAYS && side >= 0 && side < range; i += P2_LANES) {
        p2_vectors ray = p2_load_vectors(rays->x, rays->y, i);
        p2_floats closing = -dot_with(ray, edge.normal);
        p2_ints hit = closing * range > side;
        if (p2_any(hit)) {
            p2_floats length = side / closing;
            p2_floats along = start + length * dot_with(ray, tangent);
            hit &= (along > -OVERHANG * range) & (along < edge.length + OVERHANG * range);
            shorten(rays, i, hit, length,
                    (p2_vectors){p2_splat(edge.normal.x), p2_splat(edge.normal.y)}, contact);
        }
    }
}

P2_INLINE void cast_at_disc(fan *rays, p2_vec2 center, float radius, int32_t contact) {
    for (int i = 0; i < RAYS; i += P2_LANES) {
        p2_vectors ray = p2_load_vectors(rays->x, rays->y, i);
        p2_floats ahead = dot_with(ray, center);
        p2_floats aside = dot_with(ray, p2_left(center));
        p2_floats inside = radius * radius - aside * aside;
        p2_floats length =
            p2_lanes_max(ahead - p2_lanes_sqrt(p2_lanes_max(inside, p2_splat(0))), p2_splat(0));
        p2_vectors normal = {(length * ray.x - center.x) / radius,
                             (length * ray.y - center.y) / radius};
        shorten(rays, i, (inside > 0) & (ahead > 0), length, normal, contact);
    }
}

P2_INLINE void cast_at_contact(fan *rays, const p2_system *system, const p2_body_contact *contact,
                               int32_t number) {
    const p2_obstacle *obstacle = p2_obstacle_at(system, contact->obstacle);
    const p2_convex *convex = obstacle->convex;
    const p2_transform frame = p2_stand_in_at(system, obstacle->stand_in)->from;
    const p2_vec2 origin = p2_position_at(system, contact->particle);
    const float range = system->range;
    if (contact->distance <= 0) { /* it is buried, and sees the surface as if it lay on it */
        face surface = {p2_scale(range, p2_right(contact->normal)), contact->normal, 2 * range};
        surface.start = p2_add_scaled(surface.start, -OVERHANG * range, contact->normal);
        cast_at_face(rays, (p2_vec2){0, 0}, surface, range, number);
        return;
    }
    for (int32_t i = 0; i < convex->count && convex->count > 1; i++) {
        cast_at_face(rays, origin, face_of(convex, i, frame), range, number);
    }
    for (int32_t i = 0; i < convex->count && convex->radius > 0; i++) {
        cast_at_disc(rays, p2_sub(p2_to_world(frame, convex->vertices[i]), origin), convex->radius,
                     number);
    }
}

/* ---- Integrating ---- */

enum {
    VOLUME,
    GRADIENT_X,
    GRADIENT_Y,
    MOMENT_XX,
    MOMENT_XY,
    MOMENT_YY,
    NORMAL_X,
    NORMAL_Y,
    DRAG,
    NORMAL_DRAG,
    HESSIAN,
    TERMS
};

/* Adds eight partial sums in one order, whatever the width of the lanes that made them. */
P2_INLINE float total(const float *parts) {
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
           ((parts[1] + parts[5]) + (parts[3] + parts[7]));
}

P2_INLINE void add_to(float *parts, p2_floats term) {
#if P2_LANES > 8
    typedef float half __attribute__((vector_size(2 * P2_LANES), aligned(4), may_alias));
    *(half *)parts += ((const half *)&term)[0];
    *(half *)parts += ((const half *)&term)[1];
#else
    p2_store(parts, p2_load(parts) + term);
#endif
}

/* The integrals of W r, -W' r and -W' r^2 from the wall to the range are polynomials in u, the
 * ray's length in ranges. Returns whether any ray meets the contact's obstacle first. */
P2_INLINE bool integrate(const fan *rays, int32_t contact, float range, p2_shadow *shadow) {
    float sums[TERMS][P2_BLOCK_LANES] = {{0}};
    bool any = false;
    for (int i = 0; i < RAYS; i += P2_LANES) {
        p2_ints hit = p2_load_ints(rays->contact + i) == contact;
        if (!p2_any(hit)) {
            continue;
        }
        any = true;
        p2_vectors ray = p2_load_vectors(rays->x, rays->y, i);
        p2_vectors normal = p2_load_vectors(rays->normal_x, rays->normal_y, i);
        p2_floats u = p2_load(rays->length + i) * (1 / range);
        p2_floats q = p2_keep(hit, 1 - u);
        p2_floats q4 = (q * q) * (q * q);
        p2_floats first = q4 * ((10 * u + 4) * u + 1);
        p2_floats second = q4 * (((20 * u + 10) * u + 4) * u + 1);
        p2_floats drag =
            (second + 35 * q4 * (u * u) * (u * u)) / p2_lanes_max(u, p2_splat(NEAREST_DRAG));
        p2_floats facing = p2_vectors_dot(ray, normal);
        p2_floats kernel = q4 * (5 - 4 * q);
        int lane = i % P2_BLOCK_LANES;
        add_to(sums[HESSIAN] + lane,
               kernel - (2 * kernel + 20 * (u * u) * (q * q * q)) * facing * facing);
        add_to(sums[VOLUME] + lane, q4 * q * ((8 * u + 5) * u + 1));
        add_to(sums[GRADIENT_X] + lane, first * ray.x);
        add_to(sums[GRADIENT_Y] + lane, first * ray.y);
        add_to(sums[MOMENT_XX] + lane, second * ray.x * ray.x);
        add_to(sums[MOMENT_XY] + lane, second * ray.x * ray.y);
        add_to(sums[MOMENT_YY] + lane, second * ray.y * ray.y);
        add_to(sums[NORMAL_X] + lane, first * normal.x);
        add_to(sums[NORMAL_Y] + lane, first * normal.y);
        add_to(sums[DRAG] + lane, drag);
        add_to(sums[NORMAL_DRAG] + lane, drag * facing * facing);
    }
    /* A ray's angle, 2 pi / RAYS, times W's factor 7 / (pi range^2) and each polynomial's own. */
    const float gradient = 14.0F / (3 * RAYS) / range;
    const float moment = 2.0F / RAYS;
    shadow->volume = total(sums[VOLUME]) / RAYS;
    shadow->gradient =
        p2_scale(gradient, (p2_vec2){total(sums[GRADIENT_X]), total(sums[GRADIENT_Y])});
    shadow->moment = (p2_tensor){moment * total(sums[MOMENT_XX]), moment * total(sums[MOMENT_XY]),
                                 moment * total(sums[MOMENT_YY])};
    shadow->normal = p2_normalize((p2_vec2){total(sums[NORMAL_X]), total(sums[NORMAL_Y])});
    shadow->hessian = 14.0F / RAYS / (range * range) * total(sums[HESSIAN]);
    shadow->normal_drag = total(sums[NORMAL_DRAG]) / RAYS;
    shadow->tangent_drag = p2_max(total(sums[DRAG]) / RAYS - shadow->normal_drag, 0);
    return any;
}

P2_INLINE void open_fan(fan *rays, p2_vec2 normal, float range) {
    for (int i = 0; i < RAYS; i += P2_LANES) {
        p2_floats inward = p2_load(SINES + i);
        p2_floats along = p2_load(SINES + RAYS / 4 + i);
        p2_store(rays->x + i, along * normal.y - inward * normal.x);
        p2_store(rays->y + i, -along * normal.x - inward * normal.y);
        p2_store(rays->length + i, p2_splat(range));
        p2_store_vectors(rays->normal_x, rays->normal_y, i, (p2_vectors){{0}, {0}});
        p2_store_ints(rays->contact + i, p2_splat_int(P2_NONE));
    }
}

/* ---- A flat wall that spans the support: the usual case, which is looked up ---- */

static void tabulate(p2_flat_shadow *table, float range) {
    for (int i = 0; i <= P2_FLAT_STEPS; i++) {
        fan rays;
        p2_shadow shadow;
        open_fan(&rays, (p2_vec2){0, 1}, range);
        cast_at_face(&rays, (p2_vec2){0, range * (float)i / P2_FLAT_STEPS},
                     (face){{range, 0}, {0, 1}, 2 * range}, range, 0);
        integrate(&rays, 0, range, &shadow);
        table[i] = (p2_flat_shadow){shadow.volume,    shadow.gradient.y,  shadow.moment.yy,
                                    shadow.moment.xx, shadow.normal_drag, shadow.tangent_drag,
                                    shadow.hessian};
    }
}

/* Whether the contact's nearest face reaches a range to either side of the particle. */
P2_INLINE bool is_flat(const p2_system *system, const p2_body_contact *contact) {
    const p2_obstacle *obstacle = p2_obstacle_at(system, contact->obstacle);
    const p2_convex *convex = obstacle->convex;
    const p2_transform frame = p2_stand_in_at(system, obstacle->stand_in)->from;
    const p2_vec2 local = p2_to_local(frame, p2_position_at(system, contact->particle));
    for (int32_t i = 0; i < convex->count && contact->distance > 0; i++) {
        p2_vec2 normal = convex->normals[i];
        p2_vec2 from_start = p2_sub(local, convex->vertices[i]);
        p2_vec2 to_end = p2_sub(p2_convex_edge_end(convex, i), local);
        if (p2_dot(normal, from_start) > 0 && p2_cross(normal, from_start) > system->range &&
            p2_cross(normal, to_end) > system->range) {
            return true;
        }
    }
    return false;
}

P2_INLINE void look_up(const p2_system *system, const p2_body_contact *contact, p2_shadow *shadow) {
    float place = contact->distance * (P2_FLAT_STEPS / system->range);
    int step = place < P2_FLAT_STEPS ? (int)place : P2_FLAT_STEPS - 1;
    const p2_flat_shadow *a = &system->continuum->flat_shadows[step];
    const p2_flat_shadow *b = a + 1;
    const float share = place - (float)step;
    const p2_vec2 n = contact->normal;
    float along = a->along + share * (b->along - a->along);
    float extra = a->across + share * (b->across - a->across) - along;
    shadow->volume = a->volume + share * (b->volume - a->volume);
    shadow->gradient = p2_scale(a->gradient + share * (b->gradient - a->gradient), n);
    shadow->moment =
        (p2_tensor){along + extra * n.x * n.x, extra * n.x * n.y, along + extra * n.y * n.y};
    shadow->normal = n;
    shadow->hessian = a->hessian + share * (b->hessian - a->hessian);
    shadow->normal_drag = a->normal_drag + share * (b->normal_drag - a->normal_drag);
    shadow->tangent_drag = a->tangent_drag + share * (b->tangent_drag - a->tangent_drag);
}

/* ---- The pass ---- */

/* The chunk's next shadow, which counts only once the caller adds it. */
P2_INLINE p2_shadow *begin_shadow(const p2_system *system, const p2_chunk *chunk,
                                  const p2_body_contact *contact) {
    p2_shadow *shadow = &chunk->shadows.items[chunk->shadows.count];
    shadow->particle = contact->particle;
    shadow->obstacle = contact->obstacle;
    shadow->distance = contact->distance;
    shadow->stand_in = p2_obstacle_at(system, contact->obstacle)->stand_in;
    return shadow;
}

P2_INLINE void cast_from_particle(const p2_system *system, p2_chunk *chunk, int32_t nearest) {
    const p2_body_contact *contacts = chunk->contacts.items;
    if (contacts[nearest].next == P2_NONE && is_flat(system, &contacts[nearest])) {
        look_up(system, &contacts[nearest], begin_shadow(system, chunk, &contacts[nearest]));
        chunk->shadows.count++;
        return;
    }
    fan rays;
    open_fan(&rays, contacts[nearest].normal, system->range);
    for (int32_t i = nearest; i != P2_NONE; i = contacts[i].next) {
        cast_at_contact(&rays, system, &contacts[i], i);
    }
    for (int32_t i = nearest; i != P2_NONE; i = contacts[i].next) {
        chunk->shadows.count +=
            integrate(&rays, i, system->range, begin_shadow(system, chunk, &contacts[i]));
    }
}

static void cast_shadows(const p2_substep *step, p2_chunk *chunk) {
    chunk->shadows.count = 0;
    if (!p2_array_reserve(&chunk->shadows, chunk->contacts.count)) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
        return;
    }
    separate_pairs(step, chunk);
    for (size_t i = 0; i < chunk->nearest.count; i++) {
        if (chunk->contacts.items[chunk->nearest.items[i]].distance < step->system->range) {
            cast_from_particle(step->system, chunk, chunk->nearest.items[i]);
        }
    }
}

const p2_shadow_kernels P2_LANES_NAME(p2_particle_shadows) = {tabulate, cast_shadows};
