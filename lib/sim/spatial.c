#include "sim/spatial.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "rigid/exact_query.h"
#include "sim/between.h"
#include "sim/distinct.h"

enum {
    /* In a large world a ray goes in stretches, so that it gathers only the shapes near its way. */
    LARGE_WORLD_FIXTURES = 256,
    RAY_STRETCHES = 16
};

static const p2_transform world_frame = {.rotation.cosine = 1};

/* ---- Touching ---- */

typedef struct partner_test {
    const p2_space *space;
    p2_target partners;
} partner_test;

static bool is_partner(void *context, int32_t fixture) {
    const partner_test *test = context;
    bool of_bodies = test->partners.kind == P2_OBJECT_BODY;
    int32_t id = of_bodies ? p2_fixture_body(test->space->world, fixture) : fixture;
    return p2_target_holds(&test->space->lookup, &test->partners, id);
}

static bool object_touches(p2_world *world, p2_object_kind kind, int32_t id, partner_test *test) {
    if (kind == P2_OBJECT_FIXTURE) {
        return p2_fixture_touches(world, id, is_partner, test);
    }
    int32_t fixture = p2_body_first_fixture(world, id);
    while (fixture != P2_NONE && !p2_fixture_touches(world, fixture, is_partner, test)) {
        fixture = p2_fixture_next(world, fixture);
    }
    return fixture != P2_NONE;
}

static bool touching(p2_space *space, const p2_reference *a, const p2_reference *b) {
    const p2_target sides[] = {p2_lookup_solid(&space->lookup, a),
                               p2_lookup_solid(&space->lookup, b)};
    size_t cheaper = p2_search_cost(space, &sides[1]) < p2_search_cost(space, &sides[0]);
    partner_test test = {space, sides[1 - cheaper]};
    space->handles.count = 0;
    space->out_of_memory |= !p2_target_list(&space->lookup, &sides[cheaper], &space->handles);
    for (size_t i = 0; i < space->handles.count; i++) {
        if (object_touches(space->world, sides[cheaper].kind, space->handles.items[i].id, &test)) {
            return true;
        }
    }
    return false;
}

/* ---- Rays and overlaps ---- */

static void gather_parts(p2_space *space, p2_bounds box) {
    if (!p2_world_find_parts(space->world, box, &space->parts)) {
        space->out_of_memory = true;
        space->parts.count = 0;
    }
}

static void split_shape(p2_space *space, const p2_shape *shape) {
    space->pieces.count = 0;
    space->out_of_memory |= !p2_shape_split(shape, &space->pieces);
}

static p2_transform frame_of(const p2_space *space, int32_t body) {
    return body == P2_NONE ? world_frame : p2_body_get_state(space->world, body).frame;
}

static bool probe_sees(const p2_probe_filter *filter, const p2_part_view *part) {
    return !part->material->sensor && part->body != filter->body &&
           (part->material->filter.category & filter->mask) != 0;
}

/* In the frame of the part's body. */
static float cast_at_part(const p2_part_view *part, p2_vec2 start, p2_vec2 end) {
    if (part->one_sided && p2_dot(p2_sub(end, start), part->convex->normals[0]) >= 0) {
        return 1;
    }
    p2_ray_hit hit;
    return p2_convex_cast_ray(part->convex, start, end, &hit) ? hit.fraction : 1;
}

typedef struct first_hit {
    float fraction; /* 1 if there is none */
    p2_part_view part;
} first_hit;

/* At the parts that have been gathered, of which those of one body mostly come together. */
static void cast_at_parts(const p2_space *space, p2_vec2 from, p2_vec2 to,
                          const p2_probe_filter *filter, first_hit *nearest) {
    int32_t body = P2_NONE;
    p2_vec2 local[2] = {from, to};
    for (size_t i = 0; i < space->parts.count; i++) {
        const p2_part_view *part = &space->parts.items[i];
        if (!probe_sees(filter, part)) {
            continue;
        }
        if (part->body != body) {
            body = part->body;
            p2_transform frame = frame_of(space, body);
            local[0] = p2_to_local(frame, from);
            local[1] = p2_to_local(frame, to);
        }
        float fraction = cast_at_part(part, local[0], local[1]);
        if (fraction < nearest->fraction) {
            *nearest = (first_hit){fraction, *part};
        }
    }
}

static float ray_margin(const p2_space *space) {
    return P2_SLOP * space->instance->settings.units_per_meter;
}

static first_hit cast_at_bodies(p2_space *space, p2_vec2 from, p2_vec2 to,
                                const p2_probe_filter *filter) {
    int stretches =
        p2_space_count(space, P2_OBJECT_FIXTURE) > LARGE_WORLD_FIXTURES ? RAY_STRETCHES : 1;
    float margin = ray_margin(space);
    first_hit nearest = {.fraction = 1};
    float covered = 0;
    p2_vec2 start = from;
    for (int i = 1; i <= stretches && nearest.fraction >= covered; i++) {
        covered = (float)i / (float)stretches;
        p2_vec2 end = p2_add_scaled(from, covered, p2_sub(to, from));
        p2_bounds box = p2_bounds_union((p2_bounds){start, start}, (p2_bounds){end, end});
        gather_parts(space, p2_bounds_widen(box, margin));
        cast_at_parts(space, from, to, filter, &nearest);
        start = end;
    }
    return nearest;
}

/* A ray that grazes the part may miss it in doubles. */
static double measure_exactly(const p2_space *space, const p2_point ray[2], int32_t body,
                              const first_hit *hit) {
    p2_point ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = body == P2_NONE ? ray[i] : p2_exact_world_point(space->world, body, ray[i]);
    }
    double fraction =
        hit->fraction < 1 ? p2_exact_ray(space->world, &hit->part, ends[0], ends[1]) : 1;
    return p2_hypot(ray[1].x - ray[0].x, ray[1].y - ray[0].y) *
           (fraction >= 0 && fraction <= 1 ? fraction : hit->fraction);
}

static double cast_ray(p2_space *space, const p2_point ray[2], const p2_probe_filter *filter) {
    p2_vec2 from = p2_round_point(ray[0]);
    p2_vec2 to = p2_round_point(ray[1]);
    double length = p2_hypot((double)to.x - from.x, (double)to.y - from.y);
    p2_transform frame = frame_of(space, filter->body);
    p2_vec2 start = p2_to_world(frame, from);
    p2_vec2 end = p2_to_world(frame, to);
    if (filter->group != P2_NONE) {
        return length *
               p2_group_cast_ray(space->particles, filter->group, start, end, filter->mask);
    }
    first_hit hit = cast_at_bodies(space, start, end, filter);
    return p2_space_is_precise(space) ? measure_exactly(space, ray, filter->body, &hit)
                                      : length * hit.fraction;
}

/* A ray goes alone in a large world, where a box around them all would hold too much; on the
 * precise solver, which needs the part that is hit; and if it hits at 0, whose sign is that of the
 * first such part. */
void p2_space_cast_fan(p2_space *space, const p2_fan *fan, double *distances) {
    const p2_probe_filter *filter = &fan->filter;
    float fractions[P2_MOST_RAYS] = {0};
    if (!p2_space_is_precise(space) &&
        p2_space_count(space, P2_OBJECT_FIXTURE) <= LARGE_WORLD_FIXTURES) {
        const p2_ray_query query = {&fan->rounded,     fan->count,   frame_of(space, filter->body),
                                    ray_margin(space), filter->body, filter->mask};
        space->out_of_memory |= !p2_world_cast_rays(space->world, &query, fractions);
    }
    for (size_t i = 0; i < fan->count; i++) {
        distances[i] = fractions[i] > 0 ? fan->lengths[i] * fractions[i]
                                        : cast_ray(space, fan->ends[i], filter);
    }
}

/* From the nearest of the space's pieces, placed by `frame`; negative where they overlap. */
static float distance_to_part(const p2_space *space, p2_transform frame, const p2_part_view *part) {
    p2_convex other = p2_convex_placed(part->convex, frame_of(space, part->body));
    float distance = INFINITY;
    for (size_t i = 0; i < space->pieces.count; i++) {
        p2_convex piece = p2_convex_placed(&space->pieces.items[i], frame);
        distance = p2_min(distance, p2_convex_gap(&piece, &other).distance);
    }
    return distance;
}

static double count_overlaps(p2_space *space, const p2_shape *shape,
                             const p2_probe_filter *filter) {
    p2_transform frame = frame_of(space, filter->body);
    split_shape(space, shape);
    if (filter->group != P2_NONE) {
        return (double)p2_group_count_overlaps(space->particles, filter->group, space->pieces.items,
                                               space->pieces.count, frame, filter->mask);
    }
    gather_parts(space, p2_shape_bounds(shape, frame));
    space->ids.count = 0;
    for (size_t i = 0; i < space->parts.count; i++) {
        const p2_part_view *part = &space->parts.items[i];
        if (probe_sees(filter, part) && distance_to_part(space, frame, part) <= 0) {
            space->out_of_memory |= !p2_array_push(&space->ids, part->body);
        }
    }
    p2_keep_distinct(&space->ids);
    return (double)space->ids.count;
}

/* ---- Room for a body ---- */

static bool shape_is_clear(p2_space *space, const p2_shape *shape, const p2_body_def *pose,
                           int32_t own_body, float gap) {
    p2_transform frame = {pose->position, p2_rotation_of(pose->angle)};
    split_shape(space, shape);
    gather_parts(space, p2_bounds_widen(p2_shape_bounds(shape, frame), gap));
    for (size_t i = 0; i < space->parts.count; i++) {
        const p2_part_view *part = &space->parts.items[i];
        if (part->body != own_body && distance_to_part(space, frame, part) < gap) {
            return false;
        }
    }
    return true;
}

static bool is_clear(p2_space *space, const p2_scene_body *body, float gap) {
    for (size_t i = 0; i < body->fixture_count; i++) {
        if (!shape_is_clear(space, &body->fixtures[i].shape, &body->def, P2_NONE, gap)) {
            return false;
        }
    }
    return true;
}

static bool is_clear_at(p2_space *space, int32_t body, const p2_body_def *def, float gap) {
    for (int32_t fixture = p2_body_first_fixture(space->world, body); fixture != P2_NONE;
         fixture = p2_fixture_next(space->world, fixture)) {
        const p2_shape *shape = &p2_fixture_get_def(space->world, fixture)->shape;
        if (!shape_is_clear(space, shape, def, body, gap)) {
            return false;
        }
    }
    return true;
}

double p2_space_query(p2_space *space, const p2_query *query) {
    const p2_object *body = query->body;
    switch (query->type) {
    case P2_QUERY_TOUCHING:
        return touching(space, &query->pair[0], &query->pair[1]);
    case P2_QUERY_FORCE_X:
    case P2_QUERY_FORCE_Y:
        return p2_force_between(space, query->pair, query->type == P2_QUERY_FORCE_Y);
    case P2_QUERY_GAP:
        return p2_gap_between(space, query->pair);
    case P2_QUERY_RAY:
        return cast_ray(space, query->ray, &query->filter);
    case P2_QUERY_OVERLAP:
        return count_overlaps(space, &query->shape, &query->filter);
    default:
        return body->id == P2_NONE ? is_clear(space, &body->body, query->gap)
                                   : is_clear_at(space, body->id, &body->body.def, query->gap);
    }
}
