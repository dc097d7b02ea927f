#include "rigid/direct/assembly.h"

/* A row's weight, in units of the whole assembly's mass; multipliers remove a large error. A loop's
 * joints have less, or rounding would turn it onto another branch at a singular pose. A contact
 * sinks by about 0.01 mm under the assembly's weight. Were it stiffer, rounding would decide which
 * of several bears a load. */
#define JOINT_WEIGHT 1e5
#define LOOP_WEIGHT 3e3
#define CONTACT_WEIGHT 100.0
/* In units of its own effective mass, more than this would round a light body's mass away. */
#define MAX_WEIGHT 1e11
/* Stands for the inertia of a body that nothing turns, in units of its mass. */
#define FIXED_INERTIA 1e40

/* An overlap of more than this many slops, beyond a load's sag, is undone by a force that would
 * give the whole mass at most this acceleration, in slops a second squared: 20 g. */
#define MAX_STIFF_OVERLAP 0.02
#define SAG_MARGIN 1.5
#define PUSH_ACCELERATION 4e4

/* An assembly serves other islands in other steps, and would keep the memory of the largest. */
static bool is_oversized(const p2_assembly *assembly) {
    const size_t spare_rows = 32;
    return assembly->rows.capacity > 4 * assembly->rows.count + spare_rows;
}

void p2_assembly_clear(p2_assembly *assembly) {
    if (is_oversized(assembly)) {
        p2_assembly_free(assembly);
    }
    assembly->bodies.count = assembly->frames.count = 0;
    assembly->coordinates.count = assembly->rows.count = 0;
    assembly->dynamic_count = 0;
    assembly->now = 0;
    assembly->pushed = 0;
    assembly->time_left = 0;
    assembly->factorised = assembly->bouncy = assembly->outrun = assembly->open = false;
}

void p2_assembly_free(p2_assembly *assembly) {
    p2_array_free(&assembly->bodies);
    p2_array_free(&assembly->frames);
    p2_array_free(&assembly->next_frames);
    p2_array_free(&assembly->coordinates);
    p2_array_free(&assembly->rows);
    p2_array_free(&assembly->edges);
    p2_array_free(&assembly->analysed_edges);
    p2_array_free(&assembly->direction);
    p2_array_free(&assembly->breakpoints);
    p2_cholesky_free(&assembly->matrix);
}

int32_t p2_assembly_add_body(p2_assembly *assembly, p2_triple position, p2_triple velocity,
                             double inverse_mass, double inverse_inertia) {
    assert(inverse_mass == 0 || assembly->failed ||
           (size_t)assembly->dynamic_count == assembly->bodies.count);
    const size_t index = assembly->bodies.count;
    assembly->failed |= !p2_array_resize(&assembly->bodies, index + 1) ||
                        !p2_array_resize(&assembly->frames, index + 1);
    if (!assembly->failed) {
        assembly->dynamic_count += inverse_mass > 0;
        p2_assembly_body *body = &assembly->bodies.items[index];
        p2_clear_record(body, sizeof *body);
        body->velocity = velocity;
        body->inverse_mass = inverse_mass;
        body->inverse_inertia = inverse_inertia;
        /* An exact shortcut, mostly for the ground: p2_frame_at gives the same bits. */
        assembly->frames.items[index] =
            position.angle == 0 ? (p2_frame_of_body){position, {1, 0}} : p2_frame_at(position);
    }
    return (int32_t)index;
}

static bool list_edges(p2_assembly *assembly) {
    p2_graph_edge_array *edges = &assembly->edges;
    edges->count = 0;
    P2_EACH_COORDINATE(assembly, coordinate) {
        for (int i = 1; i < coordinate->end_count; i++) {
            for (int k = 0; k < i; k++) {
                p2_graph_edge edge = {coordinate->bodies[k], coordinate->bodies[i]};
                if (edge.a < assembly->dynamic_count && edge.b < assembly->dynamic_count &&
                    !p2_array_push(edges, edge)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Most steps have the graph of the step before. */
static bool analyse(p2_assembly *assembly) {
    p2_graph_edge_array edges = assembly->edges;
    if (assembly->matrix.masses.count == (size_t)assembly->dynamic_count &&
        edges.count == assembly->analysed_edges.count &&
        (edges.count == 0 || memcmp(edges.items, assembly->analysed_edges.items,
                                    edges.count * sizeof *edges.items) == 0)) {
        return true;
    }
    assembly->edges = assembly->analysed_edges;
    assembly->analysed_edges = edges;
    return p2_cholesky_analyse(&assembly->matrix, assembly->dynamic_count, &edges, INT64_MAX) ==
           P2_ANALYSED;
}

/* Returns the whole mass. */
static double set_masses(p2_assembly *assembly) {
    double total = 0;
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        const p2_assembly_body *body = &assembly->bodies.items[i];
        double mass = 1 / body->inverse_mass;
        double inertia =
            body->inverse_inertia > 0 ? 1 / body->inverse_inertia : FIXED_INERTIA * mass;
        assembly->matrix.masses.items[i] = (p2_triple){mass, mass, inertia};
        total += mass;
    }
    return total;
}

/* The square of a length that stands for the assembly, so that angles and distances compare. */
static double size_squared(const p2_assembly *assembly, double total_mass) {
    const p2_triple origin = assembly->frames.items[0].position;
    p2_vector moment = {0, 0};
    double inertia = 0;
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        p2_triple mass = assembly->matrix.masses.items[i];
        p2_triple position = assembly->frames.items[i].position;
        p2_vector offset = {position.x - origin.x, position.y - origin.y};
        moment = p2_vector_add_scaled(moment, mass.x, offset);
        inertia += mass.x * p2_vector_dot(offset, offset) +
                   (assembly->bodies.items[i].inverse_inertia > 0 ? mass.angle : 0);
    }
    double size = (inertia - p2_vector_dot(moment, moment) / total_mass) / total_mass;
    P2_EACH_COORDINATE(assembly, coordinate) {
        const p2_coordinate_term *term = &coordinate->terms[0];
        if (coordinate->bodies[0] < assembly->dynamic_count) {
            size = p2_fmax(p2_vector_dot(term->arm_a, term->arm_a), size);
        }
        if (coordinate->bodies[1] < assembly->dynamic_count) {
            size = p2_fmax(p2_vector_dot(term->arm_b, term->arm_b), size);
        }
    }
    return p2_fmax(size, assembly->slop * assembly->slop);
}

static void measure_coordinate(const p2_assembly *assembly, p2_assembly_coordinate *coordinate,
                               double size) {
    p2_linearise(coordinate->terms, coordinate->bodies, coordinate->end_count,
                 assembly->frames.items, &coordinate->at[0]);
    double norm = 0;
    for (int end = 0; end < coordinate->end_count; end++) {
        const p2_assembly_body *body = &assembly->bodies.items[coordinate->bodies[end]];
        p2_triple row = coordinate->at[0].jacobian[end];
        double linear = row.x * row.x + row.y * row.y;
        double angular = row.angle * row.angle;
        coordinate->inverse_mass += body->inverse_mass * linear + body->inverse_inertia * angular;
        norm += (body->inverse_mass > 0 ? linear : 0) +
                (body->inverse_inertia > 0 ? angular / size : 0);
    }
    coordinate->scale = norm > 0 ? 1 / sqrt(norm) : 1;
}

/* It falls with a short substep, as the impulses do. */
static double tolerance_of(const p2_assembly *assembly, const p2_assembly_row *row) {
    const double usual_substep_rate = 240;
    return (p2_is_of_contact(row) ? P2_CONTACT_TOLERANCE : P2_JOINT_TOLERANCE) * assembly->slop *
           p2_fmin(usual_substep_rate * assembly->substep, 1) /
           p2_coordinate_of(assembly, row)->scale;
}

/* Joints may hold parts inside each other, and a stiff row would then strain without limit. */
static bool add_pushing_rows(p2_assembly *assembly, double mass) {
    for (size_t i = 0, count = assembly->rows.count; i < count; i++) {
        p2_assembly_row *row = &assembly->rows.items[i];
        double depth =
            p2_is_one_sided(row) && row->rigid_weight > 0 ? -p2_row_gap(assembly, row) : 0;
        if (depth > 0 && row->law == P2_LAW_CONTACT) {
            depth -= SAG_MARGIN * row->force * assembly->substep * assembly->substep /
                     (P2_OVERLAP_SHARE * row->rigid_weight);
        }
        double scale = p2_coordinate_of(assembly, row)->scale;
        if (depth * scale > MAX_STIFF_OVERLAP * assembly->slop) {
            row->excused = depth;
            assembly->pushed = P2_EVERY_LANE;
            p2_assembly_row push = {.coordinate = row->coordinate,
                                    .law = P2_LAW_PUSH,
                                    .rest = row->rest,
                                    .side = row->side,
                                    .max_force = PUSH_ACCELERATION * assembly->slop * mass * scale,
                                    .rigid_weight = row->rigid_weight};
            push.tolerance = tolerance_of(assembly, &push);
            if (!p2_array_push(&assembly->rows, push)) {
                return false;
            }
        }
    }
    return true;
}

bool p2_assembly_finish(p2_assembly *assembly) {
    size_t body_count = assembly->bodies.count;
    assembly->failed = assembly->failed || !list_edges(assembly) || !analyse(assembly) ||
                       !p2_array_resize(&assembly->next_frames, body_count) ||
                       !p2_array_resize(&assembly->direction, body_count);
    if (assembly->failed) {
        return false;
    }
    double mass = set_masses(assembly);
    double size = size_squared(assembly, mass);
    double joint_weight = assembly->has_loops ? LOOP_WEIGHT : JOINT_WEIGHT;
    P2_EACH_COORDINATE(assembly, coordinate) {
        measure_coordinate(assembly, coordinate, size);
    }
    P2_EACH_ROW(assembly, row) {
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        assembly->bouncy |= row->restitution > 0;
        row->tolerance = tolerance_of(assembly, row);
        double weight = (p2_is_of_contact(row) ? CONTACT_WEIGHT : joint_weight) * mass *
                        coordinate->scale * coordinate->scale;
        row->rigid_weight = coordinate->inverse_mass > 0
                                ? p2_fmin(weight, MAX_WEIGHT / coordinate->inverse_mass)
                                : 0;
    }
    assembly->failed = !add_pushing_rows(assembly, mass) ||
                       !p2_array_reserve(&assembly->breakpoints, 2 * assembly->rows.count + 1);
    return !assembly->failed;
}
