#include "rigid/direct/contact_rows.h"

/* Where a row's impulse is kept. */
enum {
    FIRST_POINT,
    SECOND_POINT,
    TANGENT,
    ROLLING
};

bool p2_side_has_face(const p2_contact_side *side, p2_vec2 normal) {
    const float max_sine = 1e-3F;
    int32_t count = p2_corner_count(side->placement->corners);
    for (int32_t i = 0; i < count && count > 1; i++) {
        p2_vec2 face = side->corners[i].normal;
        if (p2_dot(face, normal) > 0 && fabsf(p2_cross(face, normal)) < max_sine) {
            return true;
        }
    }
    return false;
}

/* The corner of a part that a contact point may be. */
typedef struct candidate {
    p2_vec2 vertex;
    float miss; /* how far it is from the point */
} candidate;

/* The point is `along` the tangent from the body's centre, on the part's `outward` side. */
static candidate nearest_corner(const p2_contact_side *side, p2_vec2 outward, p2_vec2 tangent,
                                float along) {
    int32_t count = p2_corner_count(side->placement->corners);
    float front = -INFINITY;
    for (int32_t i = 0; i < count; i++) {
        front = p2_max(p2_dot(side->corners[i].vertex, outward), front);
    }
    candidate best = {side->corners[0].vertex, INFINITY};
    float least = INFINITY;
    for (int32_t i = 0; i < count; i++) {
        p2_vec2 vertex = side->corners[i].vertex;
        float aside = fabsf(p2_dot(vertex, tangent) - along);
        /* The far end of a tilted edge is behind the front, so that only breaks ties. */
        const float tie_break = 1.0F / 64;
        float score = aside + tie_break * (front - p2_dot(vertex, outward));
        if (score < least) {
            least = score;
            best = (candidate){vertex, aside};
        }
    }
    return best;
}

static p2_vector in_world(const p2_contact_side *side, p2_vec2 from_center) {
    return (p2_vector){(double)side->placement->center.x + from_center.x,
                       (double)side->placement->center.y + from_center.y};
}

static p2_vector arm_to(const p2_contact_side *side, p2_vector point) {
    p2_triple center = side->frame.position;
    return p2_vector_unrotate(side->frame.rotation,
                              (p2_vector){point.x - center.x, point.y - center.y});
}

/* A point's gap is its term less `rest`. */
typedef struct contact_point {
    int32_t bodies[2];
    p2_coordinate_term term;
    double rest;
} contact_point;

/* A point of `owner`, which is `gap` from a face of `other` with this outward normal. */
static contact_point point_on_face(const p2_contact_side *owner, const p2_contact_side *other,
                                   p2_vec2 point, p2_vec2 outward, double gap) {
    p2_vector normal = {outward.x, outward.y};
    double scale = 1 / sqrt(p2_vector_dot(normal, normal));
    normal = (p2_vector){scale * normal.x, scale * normal.y};
    double radius = owner->placement->radius;
    p2_vector anchor = in_world(owner, point);
    p2_coordinate_term term = {
        P2_TERM_SLIDE, arm_to(other, p2_vector_add_scaled(anchor, -(gap + radius), normal)),
        arm_to(owner, anchor), p2_vector_unrotate(other->frame.rotation, normal), 1};
    return (contact_point){{other->body, owner->body}, term, radius};
}

static contact_point find_features(const p2_manifold *manifold, int point,
                                   const p2_contact_side sides[2], const bool has_face[2],
                                   float slop) {
    const p2_vec2 outward[2] = {manifold->normal, p2_negate(manifold->normal)};
    const float along[2] = {-manifold->arm_a[point], -manifold->arm_b[point]};
    p2_vec2 tangent = p2_left(manifold->normal);
    candidate corners[2];
    for (int i = 0; i < 2; i++) {
        corners[i] = nearest_corner(&sides[i], outward[i], tangent, along[i]);
    }
    double radii = (double)sides[0].placement->radius + sides[1].placement->radius;
    p2_vector a = in_world(&sides[0], corners[0].vertex);
    p2_vector b = in_world(&sides[1], corners[1].vertex);
    p2_vector apart = p2_vector_add_scaled(b, -1, a);
    double distance = sqrt(p2_vector_dot(apart, apart));
    if (!has_face[0] && !has_face[1] && p2_max(corners[0].miss, corners[1].miss) < slop &&
        p2_fmin(radii, distance) > slop / 16) {
        p2_coordinate_term term = {P2_TERM_LENGTH,
                                   arm_to(&sides[0], a),
                                   arm_to(&sides[1], b),
                                   {sides[0].placement->radius, 0},
                                   1};
        /* The manifold may hide some of an overlap. */
        return (contact_point){
            {sides[0].body, sides[1].body}, term, p2_fmin(radii, distance - manifold->gap[point])};
    }
    float claims[2];
    for (int i = 0; i < 2; i++) {
        bool is_disc = p2_corner_count(sides[i].placement->corners) == 1;
        claims[i] =
            is_disc ? INFINITY : -corners[i].miss - (has_face[i] ? p2_level_tolerance(slop) : 0);
    }
    int owner = claims[1] > claims[0];
    p2_vec2 vertex = corners[owner].vertex;
    vertex = p2_add_scaled(vertex, along[owner] - p2_dot(vertex, tangent), tangent);
    return point_on_face(&sides[owner], &sides[!owner], vertex, outward[!owner],
                         manifold->gap[point]);
}

/* `load` is the force on the contact's points, whose rows begin at `first`. */
static p2_assembly_row *add_friction(p2_assembly *assembly, int field, int32_t first,
                                     double friction, double force, double load) {
    p2_assembly_row *row = p2_assembly_add_row(assembly, P2_LAW_FRICTION, field);
    row->contact = row->first_load = first;
    row->friction = friction;
    row->force = force;
    if (!(fabs(force) < P2_NEARLY_SATURATED * friction * load)) {
        row->state = force < 0 ? P2_ROW_AT_LOW : P2_ROW_AT_HIGH;
    }
    return row;
}

p2_row_range p2_add_contact_rows(p2_assembly *assembly, const p2_pair *pair,
                                 const p2_manifold *manifold, const p2_contact_side sides[2],
                                 const p2_time_step *step) {
    const bool has_face[2] = {p2_side_has_face(&sides[0], manifold->normal),
                              p2_side_has_face(&sides[1], p2_negate(manifold->normal))};
    const p2_impulses held = pair->impulses;
    const double to_force = step->warm_starting ? step->inverse_h : 0;
    const double load = to_force * (held.normal[0] + held.normal[1]);
    const int32_t first = (int32_t)assembly->rows.count;
    if (!p2_assembly_make_room(assembly)) {
        return (p2_row_range){first, first};
    }
    contact_point deeper = {0};
    for (int i = 0; i < 2; i++) {
        if (manifold->gap[i] >= P2_FAR) {
            continue;
        }
        contact_point point = find_features(manifold, i, sides, has_face, step->slop);
        deeper = manifold->gap[i] == p2_min_gap(manifold) ? point : deeper;
        double force = manifold->gap[!i] >= P2_FAR ? load : to_force * held.normal[i];
        *p2_assembly_add_coordinate(assembly, point.bodies[0], point.bodies[1]) = point.term;
        p2_assembly_row *row = p2_assembly_add_row(assembly, P2_LAW_CONTACT, FIRST_POINT + i);
        row->state = force > 0 ? P2_ROW_ACTIVE : P2_ROW_AT_LOW;
        row->rest = point.rest;
        row->side = 1;
        row->contact = first;
        row->force = force;
        row->restitution = pair->surface.restitution;
        row->min_approach = step->restitution_threshold;
    }
    if (pair->surface.friction > 0) {
        deeper.term.kind =
            deeper.term.kind == P2_TERM_LENGTH ? P2_TERM_SLIP_ON_CIRCLE : P2_TERM_SLIP_ON_FACE;
        *p2_assembly_add_coordinate(assembly, deeper.bodies[0], deeper.bodies[1]) = deeper.term;
        p2_assembly_row *row = add_friction(assembly, TANGENT, first, pair->surface.friction,
                                            to_force * held.tangent, load);
        row->speed = -pair->surface.tangent_speed;
    }
    if (pair->surface.rolling_resistance > 0) {
        *p2_assembly_add_coordinate(assembly, sides[0].body, sides[1].body) =
            (p2_coordinate_term){.kind = P2_TERM_ANGLE, .axis.x = 1, .weight = 1};
        add_friction(assembly, ROLLING, first, pair->surface.rolling_resistance,
                     to_force * held.rolling, load);
    }
    return (p2_row_range){first, (int32_t)assembly->rows.count};
}

void p2_take_contact_impulses(const p2_assembly *assembly, p2_row_range rows, p2_pair *pair,
                              p2_contact_outcome *outcome) {
    float last[ROLLING + 1] = {0};
    float total[ROLLING + 1] = {0};
    double gap = INFINITY;
    for (int32_t i = rows.first; i < rows.end; i++) {
        const p2_assembly_row *row = &assembly->rows.items[i];
        last[row->field] = p2_stored_impulse(row->force * assembly->substep);
        total[row->field] = (float)row->total;
        gap = row->law == P2_LAW_CONTACT ? p2_fmin(p2_row_gap(assembly, row), gap) : gap;
    }
    pair->impulses =
        (p2_impulses){{last[FIRST_POINT], last[SECOND_POINT]}, last[TANGENT], last[ROLLING]};
    if (outcome) {
        *outcome = (p2_contact_outcome){p2_max(total[FIRST_POINT] + total[SECOND_POINT], 0),
                                        (float)gap, total[SECOND_POINT], total[TANGENT]};
    }
}
