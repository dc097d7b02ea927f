/* Both kernels choose one part as the reference, whose edge or corner gives the normal, and work in
 * a frame at its body's centre. A part's core is the part without its radius. */
#include "rigid/contacts/manifold_kernels.h"

#include "rigid/contacts/lane_outlines.h"

typedef struct side {
    p2_ints first, last; /* its first corner, and the number of its last from there */
    p2_floats radius;
} side;

typedef struct pairing {
    side reference, other;
    p2_vectors offset, drift; /* of the other's centre from the reference's */
    p2_floats margin, max_drift;
    p2_ints swapped; /* b is the reference */
} pairing;

/* Along `normal` and the tangent on its left, from each body's own centre. */
typedef struct contact {
    p2_vectors normal; /* from the reference to the other */
    p2_floats gap[2];
    p2_floats reference_along[2], other_along[2];
    p2_floats reference_out, other_out;
} contact;

P2_INLINE side side_of(p2_quads placement) {
    p2_ints corners = (p2_ints)placement.w;
    return (side){corners >> P2_CORNER_BITS, corners & ((1 << P2_CORNER_BITS) - 1), placement.z};
}

P2_INLINE pairing load_pairing(const p2_manifold_job *job, const int32_t *chosen) {
    int32_t proxies_a[P2_LANES];
    int32_t proxies_b[P2_LANES];
    for (int lane = 0; lane < P2_LANES; lane++) {
        proxies_a[lane] = job->pairs[chosen[lane]].proxy_a;
        proxies_b[lane] = job->pairs[chosen[lane]].proxy_b;
    }
    p2_quads a = P2_GATHER_FIELD(job->placements, center, proxies_a);
    p2_quads b = P2_GATHER_FIELD(job->placements, center, proxies_b);
    p2_quads moving_a = P2_GATHER_FIELD(job->placements, drift, proxies_a);
    p2_quads moving_b = P2_GATHER_FIELD(job->placements, drift, proxies_b);
    return (pairing){.reference = side_of(a),
                     .other = side_of(b),
                     .offset = {b.x - a.x, b.y - a.y},
                     .drift = {moving_b.x - moving_a.x, moving_b.y - moving_a.y},
                     .margin = moving_a.z + moving_b.z,
                     .max_drift = moving_a.w + moving_b.w};
}

P2_INLINE side select_side(p2_ints mask, side if_set, side if_clear) {
    return (side){p2_select_ints(mask, if_set.first, if_clear.first),
                  p2_select_ints(mask, if_set.last, if_clear.last),
                  p2_select(mask, if_set.radius, if_clear.radius)};
}

P2_INLINE void swap_sides(pairing *pair, p2_ints mask) {
    side a = pair->reference;
    pair->reference = select_side(mask, pair->other, a);
    pair->other = select_side(mask, a, pair->other);
    pair->offset = p2_vectors_negate_where(mask, pair->offset);
    pair->drift = p2_vectors_negate_where(mask, pair->drift);
    pair->swapped = mask;
}

/* The widest gap at which the parts can still meet in this step. */
P2_INLINE p2_floats reach_along(const pairing *pair, p2_vectors normal) {
    p2_floats closing = -p2_vectors_dot(normal, pair->drift);
    return pair->margin + p2_lanes_clamp(closing, P2_ZEROS, pair->max_drift);
}

P2_INLINE void store_nothing(const p2_manifold_job *job, const int32_t *chosen) {
    for (int lane = 0; lane < P2_LANES; lane++) {
        p2_manifold_drop(&job->manifolds[chosen[lane]]);
    }
}

/* Seen from a, a swapped contact has its normal and tangent reversed, and so its points. */
P2_INLINE void store_contact(const p2_manifold_job *job, const int32_t *chosen, p2_ints swapped,
                             const contact *found, p2_ints live) {
    p2_vectors normal = p2_vectors_negate_where(swapped, found->normal);
    p2_floats gap[2];
    p2_floats arm_a[2];
    p2_floats arm_b[2];
    P2_UNROLLED
    for (int i = 0; i < 2; i++) {
        gap[i] =
            p2_select(live, p2_select(swapped, found->gap[1 - i], found->gap[i]), p2_splat(P2_FAR));
        arm_a[i] = p2_select(swapped, found->other_along[1 - i], -found->reference_along[i]);
        arm_b[i] = p2_select(swapped, found->reference_along[1 - i], -found->other_along[i]);
    }
    p2_floats lever_a = p2_select(swapped, -found->other_out, found->reference_out);
    p2_floats lever_b = p2_select(swapped, -found->reference_out, found->other_out);
    P2_SCATTER_FIELD(job->manifolds, normal, chosen,
                     ((p2_quads){normal.x, normal.y, gap[0], gap[1]}));
    P2_SCATTER_FIELD(job->manifolds, arm_a, chosen,
                     ((p2_quads){arm_a[0], arm_a[1], arm_b[0], arm_b[1]}));
    P2_SCATTER_FIELD(job->manifolds, lever_a, chosen,
                     ((p2_quads){lever_a, lever_b, P2_ZEROS, P2_ZEROS}));
}

/* Sets where friction acts, given how far out the reference's core is at the deepest point. Parts
 * that overlap share one point; across a gap, each has its own. */
P2_INLINE void set_depth(contact *found, const pairing *pair, p2_floats core_out, p2_floats gap) {
    p2_floats surface = core_out + pair->reference.radius;
    p2_floats half_overlap = p2_lanes_min(gap, P2_ZEROS) * 0.5F;
    found->reference_out = surface + half_overlap;
    found->other_out = surface + (gap - half_overlap) - p2_vectors_dot(found->normal, pair->offset);
}

/* One point, between a point of the reference's core and one of the other's. */
P2_INLINE contact point_contact(const pairing *pair, p2_vectors normal, p2_vectors on_reference,
                                p2_vectors on_other) {
    p2_floats gap = p2_vectors_dot(normal, p2_vectors_sub(on_other, on_reference)) -
                    (pair->reference.radius + pair->other.radius);
    p2_floats reference_along = p2_vectors_cross(normal, on_reference);
    p2_floats other_along = p2_vectors_cross(normal, p2_vectors_sub(on_other, pair->offset));
    contact found = {.normal = normal,
                     .gap = {gap, p2_splat(P2_FAR)},
                     .reference_along = {reference_along, reference_along},
                     .other_along = {other_along, other_along}};
    set_depth(&found, pair, p2_vectors_dot(normal, on_reference), gap);
    return found;
}

typedef struct nearest {
    p2_vectors point, normal;
    p2_ints at_corner;
    p2_vectors start, end; /* of the edge */
} nearest;

/* Also gives the direction from there to `target`, or `fallback` if they coincide. */
P2_INLINE nearest nearest_on_edge(p2_vectors start, p2_vectors end, p2_vectors target,
                                  p2_vectors fallback) {
    p2_vectors span = p2_vectors_sub(end, start);
    p2_floats projection = p2_vectors_dot(p2_vectors_sub(target, start), span);
    p2_floats length_squared = p2_vectors_dot(span, span);
    p2_floats share = p2_lanes_clamp(projection / p2_lanes_max(length_squared, p2_splat(FLT_MIN)),
                                     P2_ZEROS, p2_splat(1));
    p2_vectors point = p2_vectors_add_scaled(start, share, span);
    p2_vectors away = p2_vectors_sub(target, point);
    p2_floats distance_squared = p2_vectors_dot(away, away);
    p2_vectors direction = p2_vectors_scale(1 / p2_lanes_sqrt(distance_squared), away);
    const float coincident = 1e-14F;
    return (nearest){point, p2_vectors_select(distance_squared > coincident, direction, fallback),
                     (projection <= 0) | (projection >= length_squared), start, end};
}

P2_INLINE nearest nearest_on_core(side part, const p2_outlines *shape, int count,
                                  p2_vectors target) {
    p2_best_edge best = p2_no_edge();
    P2_UNROLLED
    for (int i = 0; i < count; i++) {
        p2_vectors from_corner = p2_vectors_sub(target, p2_first_vectors(shape->corners[i]));
        p2_consider_edge(&best, p2_vectors_dot(p2_second_vectors(shape->corners[i]), from_corner),
                         i);
    }
    p2_edges face = p2_edge_at(shape, count, best.number);
    nearest found = nearest_on_edge(face.start, face.end, target, face.normal);
    p2_ints inside = (part.last > 1) & (best.score <= 0);
    found.at_corner &= ~inside;
    found.normal = p2_vectors_select(found.at_corner, found.normal, face.normal);
    return found;
}

/* The share of the step at which a drifting point first comes within `radius` of a corner, or else
 * nearest to it. */
P2_INLINE p2_floats time_of_impact(p2_vectors from_corner, p2_vectors drift, p2_floats radius) {
    p2_floats a = p2_vectors_dot(drift, drift);
    p2_floats b = p2_vectors_dot(from_corner, drift);
    p2_floats c = p2_vectors_dot(from_corner, from_corner) - radius * radius;
    p2_floats root = p2_lanes_sqrt(p2_lanes_max(b * b - a * c, P2_ZEROS));
    return p2_lanes_clamp((-b - root) / a, P2_ZEROS, p2_splat(1));
}

/* Whether what is `gap` over a face, and `room` from its end, comes down only past that end. */
P2_INLINE p2_ints passes_face(p2_vectors normal, p2_vectors drift, p2_floats gap, p2_floats room) {
    p2_floats closing = -p2_vectors_dot(normal, drift);
    p2_floats along = p2_lanes_abs(p2_vectors_cross(normal, drift));
    return (gap > 0) & (closing > gap) & (along * gap > room * closing);
}

/* A circle that does so may meet the corner there. */
P2_INLINE nearest look_past_face(nearest near, p2_vectors center, p2_vectors drift, p2_floats gap) {
    p2_vectors corner =
        p2_vectors_select(p2_vectors_cross(near.normal, drift) > 0, near.end, near.start);
    p2_floats room = p2_lanes_abs(p2_vectors_cross(near.normal, p2_vectors_sub(corner, center)));
    p2_ints passes = ~near.at_corner & passes_face(near.normal, drift, gap, room);
    near.point = p2_vectors_select(passes, corner, near.point);
    near.at_corner |= passes;
    return near;
}

/* The other part is a circle, and the reference has at most `count` corners. */
P2_INLINE void collide_round(const p2_manifold_job *job, const int32_t *chosen, pairing pair,
                             int count) {
    p2_vectors center = p2_vectors_add(
        pair.offset,
        p2_first_vectors(p2_gather_at(job->corners, sizeof *job->corners, pair.other.first)));
    p2_outlines shape;
    p2_load_outline(&shape, job->corners, pair.reference.first, pair.reference.last, count);
    nearest near = nearest_on_core(pair.reference, &shape, count, center);
    p2_floats radii = pair.reference.radius + pair.other.radius;
    p2_vectors from_core = p2_vectors_sub(center, near.point);
    p2_floats gap = p2_vectors_dot(near.normal, from_core) - radii;
    p2_ints live = gap < reach_along(&pair, near.normal);
    if (!p2_any(live)) {
        store_nothing(job, chosen);
        return;
    }
    /* Round a corner the normal turns as they close. The one at the impact gives the right bounce,
     * and lets a near miss go by. */
    nearest ahead =
        job->follows_paths && count > 1 ? look_past_face(near, center, pair.drift, gap) : near;
    from_core = p2_vectors_sub(center, ahead.point);
    p2_ints closing = live & ahead.at_corner & (gap > (job->follows_paths ? 0 : job->slop)) &
                      (p2_vectors_dot(from_core, pair.drift) < 0);
    if (p2_any(closing)) {
        p2_floats time = time_of_impact(from_core, pair.drift, radii);
        nearest later = nearest_on_core(pair.reference, &shape, count,
                                        p2_vectors_add_scaled(center, time, pair.drift));
        closing &= p2_vectors_dot(later.normal, p2_vectors_sub(center, later.point)) > radii;
        near.normal = p2_vectors_select(closing, later.normal, near.normal);
        near.point = p2_vectors_select(closing, later.point, near.point);
    }
    contact found = point_contact(&pair, near.normal, near.point, center);
    store_contact(job, chosen, pair.swapped, &found, live);
}

/* The other's edge as seen from the reference's: it runs from `along[1]` back to `along[0]`, and
 * the reference's from 0 to `length`. */
typedef struct facing_edges {
    p2_floats along[2], height[2], length;
} facing_edges;

P2_INLINE facing_edges face_each_other(p2_edges face, p2_edges incident) {
    p2_vectors low = p2_vectors_sub(incident.end, face.start);
    p2_vectors high = p2_vectors_sub(incident.start, face.start);
    return (facing_edges){{p2_vectors_cross(face.normal, low), p2_vectors_cross(face.normal, high)},
                          {p2_vectors_dot(face.normal, low), p2_vectors_dot(face.normal, high)},
                          p2_vectors_cross(face.normal, p2_vectors_sub(face.end, face.start))};
}

/* Two points: the ends of the part of the other's edge that lies over the reference's. */
P2_INLINE contact clip(const pairing *pair, p2_edges face, const facing_edges *seen) {
    const float least_run = 1e-9F;
    p2_floats slope = (seen->height[1] - seen->height[0]) /
                      p2_lanes_max(seen->along[1] - seen->along[0], p2_splat(least_run));
    p2_floats start_along = p2_vectors_cross(face.normal, face.start);
    p2_floats offset_along = p2_vectors_cross(face.normal, pair->offset);
    p2_floats radii = pair->reference.radius + pair->other.radius;
    contact found = {.normal = face.normal};
    P2_UNROLLED
    for (int i = 0; i < 2; i++) {
        p2_floats along = p2_lanes_clamp(seen->along[i], P2_ZEROS, seen->length);
        found.gap[i] = seen->height[i] + slope * (along - seen->along[i]) - radii;
        found.reference_along[i] = start_along + along;
        found.other_along[i] = found.reference_along[i] - offset_along;
    }
    set_depth(&found, pair, p2_vectors_dot(face.normal, face.start),
              p2_lanes_min(found.gap[0], found.gap[1]));
    return found;
}

P2_INLINE void replace_contact(contact *found, p2_ints mask, const contact *better) {
    found->normal = p2_vectors_select(mask, better->normal, found->normal);
    P2_UNROLLED
    for (int i = 0; i < 2; i++) {
        found->gap[i] = p2_select(mask, better->gap[i], found->gap[i]);
        found->reference_along[i] =
            p2_select(mask, better->reference_along[i], found->reference_along[i]);
        found->other_along[i] = p2_select(mask, better->other_along[i], found->other_along[i]);
    }
    found->reference_out = p2_select(mask, better->reference_out, found->reference_out);
    found->other_out = p2_select(mask, better->other_out, found->other_out);
}

/* Where rounded parts are nearest corner to corner, gives them that contact. Returns where. */
P2_INLINE p2_ints meet_at_corners(contact *found, const pairing *pair, p2_edges face,
                                  p2_edges incident, const facing_edges *seen, p2_ints rounded) {
    /* Within this slope of the edge's normal, two points are steadier than one. */
    const float min_slope = 0.05F;
    p2_floats deepest =
        p2_select(seen->height[0] < seen->height[1], seen->along[0], seen->along[1]);
    p2_ints before = seen->along[1] <= 0;
    p2_ints after = seen->along[0] >= seen->length;
    p2_ints at_start = before | (~after & (deepest < 0));
    p2_ints overhangs = rounded & (at_start | after | (deepest > seen->length));
    if (!p2_any(overhangs)) {
        return overhangs;
    }
    p2_vectors corner = p2_vectors_select(at_start, face.start, face.end);
    nearest near =
        nearest_on_edge(incident.start, incident.end, corner, p2_vectors_negate(face.normal));
    p2_vectors normal = p2_vectors_negate(near.normal);
    p2_floats outward = p2_negate_where(at_start, p2_vectors_cross(face.normal, normal));
    p2_ints chosen = overhangs & (before | after | (near.at_corner & (outward > min_slope)));
    contact single = point_contact(pair, normal, corner, near.point);
    replace_contact(found, chosen, &single);
    return chosen;
}

/* Neither part has more than `count` corners. */
P2_INLINE void collide_polygons(const p2_manifold_job *job, const int32_t *chosen, pairing pair,
                                int count) {
    p2_outlines reference;
    p2_outlines other;
    p2_load_outline(&reference, job->corners, pair.reference.first, pair.reference.last, count);
    p2_load_outline(&other, job->corners, pair.other.first, pair.other.last, count);
    p2_best_edge of_a = p2_separating_edge(&reference, &other, count, pair.offset);
    p2_best_edge of_b =
        p2_separating_edge(&other, &reference, count, p2_vectors_negate(pair.offset));
    const float hysteresis = 0.02F; /* in slops: it keeps the choice from flickering */
    swap_sides(&pair, of_b.score > of_a.score + hysteresis * job->slop);
    p2_floats core_gap = p2_select(pair.swapped, of_b.score, of_a.score);
    p2_floats radii = pair.reference.radius + pair.other.radius;
    p2_swap_outlines(&reference, &other, count, pair.swapped);
    p2_edges face =
        p2_edge_at(&reference, count, p2_select_ints(pair.swapped, of_b.number, of_a.number));
    p2_ints live = core_gap - radii < reach_along(&pair, face.normal);
    if (!p2_any(live)) {
        store_nothing(job, chosen);
        return;
    }
    p2_edges incident = p2_edge_at(&other, count, p2_most_opposed_edge(&other, count, face.normal));
    incident.start = p2_vectors_add(incident.start, pair.offset);
    incident.end = p2_vectors_add(incident.end, pair.offset);
    facing_edges seen = face_each_other(face, incident);
    contact found = clip(&pair, face, &seen);

    /* Flat sides that only graze make no contact, which would snag on every seam. Corners that meet
     * at an angle do even if they just miss, or cards could not lean on each other. */
    const float flat_slope = 0.1F;
    const float grazed_share = 0.05F; /* of a side */
    const float core_overlap = 0.1F;  /* in slops: deeper cores have no nearest corners */
    p2_ints rounded = radii > 0;
    p2_ints flat = p2_lanes_abs(seen.height[1] - seen.height[0]) <
                   flat_slope * (seen.along[1] - seen.along[0]);
    p2_floats graze =
        p2_select(flat, p2_lanes_min(p2_splat(job->slop / 2), seen.length * grazed_share),
                  p2_splat(-p2_level_tolerance(job->slop)));
    graze = p2_keep(~rounded, graze);
    p2_ints meet = (seen.along[1] > graze) & (seen.along[0] < seen.length - graze);
    meet |= meet_at_corners(&found, &pair, face, incident, &seen,
                            live & rounded & (core_gap > -core_overlap * job->slop));
    p2_floats gap = p2_lanes_min(found.gap[0], found.gap[1]);
    live &= meet & (gap < reach_along(&pair, found.normal));
    if (job->follows_paths) {
        p2_floats room = p2_select(p2_vectors_cross(face.normal, pair.drift) > 0,
                                   seen.length - seen.along[0], seen.along[1]);
        live &= ~passes_face(face.normal, pair.drift, core_gap - radii, room + radii);
    }
    store_contact(job, chosen, pair.swapped, &found, live);
}

/* The chosen pairs lie too far apart for the processor's own prefetching. */
P2_INLINE void prefetch(const p2_manifold_job *job, const p2_int_array *chosen, size_t now) {
    const size_t lead = 16;
    if (now + lead + P2_LANES > chosen->count) {
        return;
    }
    P2_UNROLLED
    for (int lane = 0; lane < P2_LANES; lane++) {
        int32_t later = chosen->items[now + lead + (size_t)lane];
        __builtin_prefetch(&job->pairs[later].proxy_a);
        __builtin_prefetch(&job->manifolds[later], 1);
    }
}

/* Circles, capsules and boxes get copies of the code in which the count is a constant. */
static void collide_round_pairs(const p2_manifold_job *shared_job, const p2_int_array *chosen) {
    const p2_manifold_job job = *shared_job;
    for (size_t i = 0; i < chosen->count; i += P2_LANES) {
        const int32_t *next = chosen->items + i;
        prefetch(&job, chosen, i);
        pairing pair = load_pairing(&job, next);
        swap_sides(&pair, pair.other.last > 0);
        if (!p2_any(pair.reference.last > 0)) {
            collide_round(&job, next, pair, 1);
        } else {
            collide_round(&job, next, pair, p2_max_corners(pair.reference.last));
        }
    }
}

static void collide_polygon_pairs(const p2_manifold_job *shared_job, const p2_int_array *chosen) {
    const p2_manifold_job job = *shared_job;
    for (size_t i = 0; i < chosen->count; i += P2_LANES) {
        const int32_t *next = chosen->items + i;
        prefetch(&job, chosen, i);
        pairing pair = load_pairing(&job, next);
        p2_ints last = p2_select_ints(pair.other.last > pair.reference.last, pair.other.last,
                                      pair.reference.last);
        if (!p2_any(last >= 2)) {
            collide_polygons(&job, next, pair, 2);
        } else if (!p2_any(last >= 4)) {
            collide_polygons(&job, next, pair, 4);
        } else {
            collide_polygons(&job, next, pair, p2_max_corners(last));
        }
    }
}

const p2_manifold_kernels P2_LANES_NAME(p2_manifold_kernels) = {P2_LANES, collide_round_pairs,
                                                                collide_polygon_pairs};
