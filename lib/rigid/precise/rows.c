#include "rigid/precise/rows.h"

static void measure_rate(const p2_multibody *system, p2_system_row *row) {
    row->rate = 0;
    for (int end = 0; end < row->end_count; end++) {
        row->rate += p2_triple_dot(row->at.jacobian[end],
                                   system->bodies.items[row->bodies[end]].now.velocity);
    }
}

void p2_measure_rates(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        measure_rate(system, row);
    }
}

void p2_set_frames(p2_multibody *system) {
    for (size_t i = 0; i < system->bodies.count; i++) {
        p2_frame_of_body *frame = &system->frames.items[i];
        p2_triple position = system->bodies.items[i].now.position;
        *frame = position.angle == frame->position.angle
                     ? (p2_frame_of_body){position, frame->rotation}
                     : p2_frame_at(position);
    }
}

void p2_measure_row(const p2_multibody *system, p2_system_row *row) {
    p2_linearise(row->terms, row->bodies, row->end_count, system->frames.items, &row->at);
    measure_rate(system, row);
}

void p2_measure_rows(p2_multibody *system) {
    if (system->rows.count > 0) {
        p2_set_frames(system);
    }
    P2_EACH_OF (system->rows, row) {
        p2_measure_row(system, row);
    }
}

void p2_advance_ratchets(p2_multibody *system) {
    for (size_t i = 0; i < system->joint_row_count; i++) {
        p2_system_row *row = &system->rows.items[i];
        if (row->pitch > 0) {
            double teeth = floor((p2_gap_of(row) + system->skin / system->meter) / row->pitch);
            row->rest += p2_fmax(teeth, 0) * row->pitch;
        }
    }
}

static p2_vector left_of(p2_vector v) {
    return (p2_vector){-v.y, v.x};
}

/* A term is a gap seen along a direction, and both turn. */
static double term_bias(const p2_multibody *system, const p2_coordinate_term *term,
                        const int32_t bodies[2]) {
    if (term->kind == P2_TERM_ANGLE) {
        return 0;
    }
    const p2_movement *a = &system->bodies.items[bodies[0]].now;
    const p2_movement *b = &system->bodies.items[bodies[1]].now;
    p2_vector rotation_a = system->frames.items[bodies[0]].rotation;
    p2_vector arm_a = p2_vector_rotate(rotation_a, term->arm_a);
    p2_vector arm_b = p2_vector_rotate(system->frames.items[bodies[1]].rotation, term->arm_b);
    double spin_a = a->velocity.angle;
    double spin_b = b->velocity.angle;
    p2_vector centripetal = {spin_a * spin_a * arm_a.x - spin_b * spin_b * arm_b.x,
                             spin_a * spin_a * arm_a.y - spin_b * spin_b * arm_b.y};
    if (term->kind == P2_TERM_OFFSET) {
        return p2_vector_dot(term->axis, centripetal);
    }
    p2_vector gap = {b->position.x - a->position.x + arm_b.x - arm_a.x,
                     b->position.y - a->position.y + arm_b.y - arm_a.y};
    p2_vector rate = {b->velocity.x - a->velocity.x - spin_b * arm_b.y + spin_a * arm_a.y,
                      b->velocity.y - a->velocity.y + spin_b * arm_b.x - spin_a * arm_a.x};
    bool on_face = term->kind == P2_TERM_SLIDE || term->kind == P2_TERM_SLIP_ON_FACE;
    double length = on_face ? 1 : p2_fmax(p2_length_of(gap.x, gap.y), 1e-12);
    p2_vector normal = on_face ? p2_vector_rotate(rotation_a, term->axis)
                               : (p2_vector){gap.x / length, gap.y / length};
    p2_vector tangent = left_of(normal);
    double sideways = p2_vector_dot(tangent, rate);
    double outwards = p2_vector_dot(normal, rate);
    double turning = on_face ? spin_a : sideways / length;
    if (term->kind == P2_TERM_SLIDE || term->kind == P2_TERM_LENGTH) {
        return p2_vector_dot(normal, centripetal) +
               turning * (2 * sideways - turning * p2_vector_dot(normal, gap));
    }
    return p2_vector_dot(tangent, centripetal) - turning * outwards -
           spin_b * (outwards + turning * p2_vector_dot(tangent, gap));
}

double p2_row_bias(const p2_multibody *system, const p2_system_row *row) {
    double bias = 0;
    for (int end = 0; end < row->end_count; end += 2) {
        const p2_coordinate_term *term = &row->terms[end / 2];
        bias += term->weight * term_bias(system, term, &row->bodies[end]);
    }
    return bias;
}
