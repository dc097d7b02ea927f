#include "geometry/ray_kernels.h"

#include "base/vec2_lanes.h"

/* Faces are tested in doubles, of which a register holds half as many. */
#define HALF ((P2_LANES + 1) / 2)
typedef double doubles __attribute__((vector_size(8 * HALF)));
typedef int64_t longs __attribute__((vector_size(8 * HALF)));

/* For each set of four bits, the mask that has those lanes. */
static const int64_t masks[16][4] = {
#define MASK(n)                                                                                    \
    { -((n)&1), -((n) >> 1 & 1), -((n) >> 2 & 1), -((n) >> 3 & 1) }
    MASK(0), MASK(1), MASK(2),  MASK(3),  MASK(4),  MASK(5),  MASK(6),  MASK(7),
    MASK(8), MASK(9), MASK(10), MASK(11), MASK(12), MASK(13), MASK(14), MASK(15)};

P2_INLINE doubles load_doubles(const double *source) {
    doubles lanes;
    memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

/* Stores the starts of rays along one axis, and their spans. */
P2_INLINE void store_widened(double *start, double *span, p2_floats from, p2_floats to) {
    typedef double whole __attribute__((vector_size(8 * P2_LANES), aligned(8)));
    whole wide = __builtin_convertvector(from, whole);
    *(whole *)start = wide;
    *(whole *)span = __builtin_convertvector(to, whole) - wide;
}

static p2_bounds start(p2_ray_cast *cast, const p2_rays *rays, size_t count, p2_transform frame,
                       float margin) {
    cast->count = count;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i += P2_LANES) {
        p2_vectors from =
            p2_vectors_to_world(frame, p2_load_vectors(rays->from_x, rays->from_y, i));
        p2_vectors to = p2_vectors_to_world(frame, p2_load_vectors(rays->to_x, rays->to_y, i));
        p2_store_vectors(cast->world.from_x, cast->world.from_y, i, from);
        p2_store_vectors(cast->world.to_x, cast->world.to_y, i, to);
        /* Not `to`: a ray that is cast alone bounds this sum, and must find the same parts. */
        p2_vectors end = p2_vectors_add(from, p2_vectors_sub(to, from));
        p2_store(cast->low_x + i, p2_lanes_min(from.x, end.x) - margin);
        p2_store(cast->low_y + i, p2_lanes_min(from.y, end.y) - margin);
        p2_store(cast->high_x + i, p2_lanes_max(from.x, end.x) + margin);
        p2_store(cast->high_y + i, p2_lanes_max(from.y, end.y) + margin);
    }
    for (size_t i = 0; i < P2_MOST_RAYS; i++) {
        cast->fractions[i] = 1;
    }
    p2_bounds all = P2_NOWHERE;
    for (size_t i = 0; i < count; i++) {
        p2_bounds box = {{cast->low_x[i], cast->low_y[i]}, {cast->high_x[i], cast->high_y[i]}};
        all = p2_bounds_union(box, all);
    }
    return all;
}

static void enter(p2_ray_cast *cast, p2_transform frame) {
    const p2_rays *world = &cast->world;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)cast->count; i += P2_LANES) {
        p2_vectors from =
            p2_vectors_to_local(frame, p2_load_vectors(world->from_x, world->from_y, i));
        p2_vectors to = p2_vectors_to_local(frame, p2_load_vectors(world->to_x, world->to_y, i));
        p2_store_vectors(cast->local.from_x, cast->local.from_y, i, from);
        p2_store_vectors(cast->local.to_x, cast->local.to_y, i, to);
        store_widened(cast->x + i, cast->along_x + i, from.x, to.x);
        store_widened(cast->y + i, cast->along_y + i, from.y, to.y);
    }
}

/* A vertex from where the rays start, and the side of each that it is on. */
typedef struct corner {
    doubles x, y, side;
} corner;

typedef struct wide_rays {
    doubles x, y, along_x, along_y;
} wide_rays;

P2_INLINE corner corner_at(const wide_rays *rays, p2_vec2 vertex) {
    doubles x = (double)vertex.x - rays->x;
    doubles y = (double)vertex.y - rays->y;
    return (corner){x, y, rays->along_x * y - rays->along_y * x};
}

/* One ray for each bit, from `first` on. */
P2_INLINE void cast_at_faces(p2_ray_cast *cast, size_t first, unsigned bits,
                             const p2_convex *convex) {
    const wide_rays rays = {load_doubles(cast->x + first), load_doubles(cast->y + first),
                            load_doubles(cast->along_x + first),
                            load_doubles(cast->along_y + first)};
    longs active;
    memcpy(&active, masks[bits], sizeof active);
    doubles nearest = load_doubles(cast->fractions + first);
    corner a = corner_at(&rays, convex->vertices[convex->count - 1]);
    for (int32_t i = 0; i < convex->count; i++) {
        corner b = corner_at(&rays, convex->vertices[i]);
        doubles fraction = (b.x * a.y - b.y * a.x) / (a.side - b.side);
        longs hits = active & (longs)(a.side >= 0) & (longs)(b.side <= 0) &
                     (longs)(a.side > b.side) & (longs)(fraction >= 0) &
                     (longs)(fraction < nearest);
        nearest = (doubles)((hits & (longs)fraction) | (~hits & (longs)nearest));
        a = b;
    }
    memcpy(cast->fractions + first, &nearest, sizeof nearest);
}

static void cast_at_rounded(p2_ray_cast *cast, unsigned bits, const p2_convex *convex) {
    const p2_rays *local = &cast->local;
    for (size_t i = 0; bits != 0; i++, bits >>= 1U) {
        p2_ray_hit hit;
        if ((bits & 1U) &&
            p2_convex_cast_ray(convex, (p2_vec2){local->from_x[i], local->from_y[i]},
                               (p2_vec2){local->to_x[i], local->to_y[i]}, &hit) &&
            (double)hit.fraction < cast->fractions[i]) {
            cast->fractions[i] = (double)hit.fraction;
        }
    }
}

P2_INLINE p2_ints come_from_behind(const p2_rays *rays, ptrdiff_t i, p2_vec2 normal) {
    p2_vectors along = p2_vectors_sub(p2_load_vectors(rays->to_x, rays->to_y, i),
                                      p2_load_vectors(rays->from_x, rays->from_y, i));
    return along.x * normal.x + along.y * normal.y >= 0;
}

/* A bit for each ray that may hit. */
P2_INLINE unsigned choose_rays(const p2_ray_cast *cast, const p2_convex *convex, p2_bounds bounds,
                               bool one_sided) {
    unsigned bits = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)cast->count; i += P2_LANES) {
        p2_ints meets = (p2_load(cast->low_x + i) <= bounds.high.x) &
                        (p2_load(cast->high_x + i) >= bounds.low.x) &
                        (p2_load(cast->low_y + i) <= bounds.high.y) &
                        (p2_load(cast->high_y + i) >= bounds.low.y);
        if (one_sided) {
            meets &= ~come_from_behind(&cast->local, i, convex->normals[0]);
        }
        bits |= p2_mask_bits(meets) << i;
    }
    return bits & ((1U << cast->count) - 1);
}

static void cast_at(p2_ray_cast *cast, const p2_convex *convex, p2_bounds bounds, bool one_sided) {
    const unsigned half = (1U << HALF) - 1;
    unsigned bits = choose_rays(cast, convex, bounds, one_sided);
    if (convex->radius > 0) {
        cast_at_rounded(cast, bits, convex);
        return;
    }
    for (size_t i = 0; bits != 0; i += HALF, bits >>= HALF) {
        if (bits & half) {
            cast_at_faces(cast, i, bits & half, convex);
        }
    }
}

const p2_ray_kernels P2_LANES_NAME(p2_ray_kernels) = {start, enter, cast_at};
