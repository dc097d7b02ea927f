#include "rigid/direct/joint_rows.h"

#include "rigid/joints/types.h"

typedef struct builder {
    p2_assembly *assembly;
    const p2_joint_view *joint;
    const p2_joint_def *def;
    const p2_joint_memory *memory;
    const int32_t *bodies;
    int32_t ground;
    const p2_time_step *step;
} builder;

static double kept_constant(const builder *build) {
    return p2_join_kept(build->memory->values[P2_KEPT_FIRST],
                        build->memory->values[P2_KEPT_SECOND]);
}

/* ---- Coordinates ---- */

static p2_vector arm_to(const p2_joint_end *end, p2_vector local_anchor) {
    return p2_vector_add_scaled(local_anchor, -1, p2_widen_point(end->local_center));
}

static inline p2_coordinate_term term_of(p2_coordinate_term_kind kind, const p2_joint_def *def,
                                         const p2_joint_end *ends, p2_vector axis) {
    return (p2_coordinate_term){kind, arm_to(&ends[0], P2_EXACT_POINT(*def, local_anchor_a)),
                                arm_to(&ends[1], P2_EXACT_POINT(*def, local_anchor_b)), axis, 1};
}

static inline p2_coordinate_term *new_term(const builder *build) {
    return p2_assembly_add_coordinate(build->assembly, build->bodies[0], build->bodies[1]);
}

static inline void start(const builder *build, p2_coordinate_term_kind kind, p2_vector axis) {
    *new_term(build) = term_of(kind, build->def, build->joint->ends, axis);
}

static void start_angle(const builder *build, double ratio) {
    *new_term(build) = (p2_coordinate_term){.kind = P2_TERM_ANGLE, .axis.x = ratio, .weight = 1};
}

static p2_vector unit_axis(int axis) {
    return (p2_vector){axis == 0, axis == 1};
}

/* ---- Rows, on the last coordinate ---- */

static p2_assembly_row *add(const builder *build, p2_law law, int field, double rest) {
    p2_assembly_row *row = p2_assembly_add_row(build->assembly, law, field);
    row->rest = rest;
    return row;
}

static void hold(const builder *build, int field, double rest) {
    add(build, P2_LAW_HOLD, field, rest);
}

static void stop(const builder *build, double side, double rest) {
    bool of_angle = p2_joint_has(build->def->type, P2_HAS_ANGULAR_SPRING);
    if (!isinf(rest)) {
        p2_assembly_row *row = add(build, P2_LAW_STOP, P2_LIMIT_IMPULSE, rest);
        row->side = side;
        row->restitution = P2_EXACT(*build->def, limit_restitution);
        row->min_approach =
            build->step->restitution_threshold / (of_angle ? build->step->units_per_meter : 1);
    }
}

static void limit(const builder *build, double zero) {
    p2_limit range = build->def->limit;
    if (range.enabled && range.low == range.high) {
        hold(build, P2_LIMIT_IMPULSE, zero + P2_EXACT(range, low));
    } else if (range.enabled) {
        stop(build, 1, zero + P2_EXACT(range, low));
        stop(build, -1, zero + P2_EXACT(range, high));
    }
}

static p2_spring_law law_of(p2_spring spring, double inverse_mass) {
    return p2_spring_constants(spring, inverse_mass > 0 ? 1 / inverse_mass : 0);
}

static p2_spring_mobility mobility_of(const builder *build) {
    return p2_joint_spring_mobility(build->joint, build->memory, build->step);
}

static void spring(const builder *build, double zero) {
    p2_spring given = build->def->spring;
    if (given.enabled) {
        p2_spring_law law = law_of(given, mobility_of(build).coordinate);
        p2_assembly_row *row =
            add(build, P2_LAW_SPRING, P2_SPRING_IMPULSE, zero + P2_EXACT(given, target));
        row->stiffness = law.stiffness;
        row->damping = law.damping;
        row->max_force = P2_EXACT(given, max_effort);
    }
}

/* It comes after its coordinate's stops. Against a locked limit it would only strain. */
static void motor(const builder *build, bool shares_limit) {
    p2_motor given = build->def->motor;
    p2_limit range = build->def->limit;
    if (given.enabled && !(shares_limit && range.enabled && range.low == range.high)) {
        p2_assembly_row *row = add(build, P2_LAW_MOTOR, P2_MOTOR_IMPULSE, 0);
        row->speed = P2_EXACT(given, speed);
        row->max_force = P2_EXACT(given, max_effort);
    }
}

static void drives(const builder *build, double zero) {
    limit(build, zero);
    spring(build, zero);
    motor(build, true);
}

/* What the two rows of a pair have in common. */
typedef struct pair_law {
    p2_law law;
    double gain, max_force;
    p2_spring_law spring;
} pair_law;

/* Two rows, one for each axis, whose force is bounded as a vector. */
static void add_pair(const builder *build, p2_coordinate_term term, pair_law given) {
    for (int axis = 0; axis < 2; axis++) {
        term.axis = unit_axis(axis);
        *new_term(build) = term;
        p2_assembly_row *row = add(build, given.law, P2_HOLD_IMPULSE_X + axis, 0);
        row->gain = given.gain;
        row->max_force = given.max_force;
        row->stiffness = given.spring.stiffness;
        row->damping = given.spring.damping;
        row->leads_pair = axis == 0;
        row->follows_pair = axis == 1;
    }
}

static p2_coordinate_term offset_term(const builder *build) {
    return term_of(P2_TERM_OFFSET, build->def, build->joint->ends, unit_axis(0));
}

static void pin(const builder *build) {
    for (int axis = 0; axis < 2; axis++) {
        start(build, P2_TERM_OFFSET, unit_axis(axis));
        hold(build, P2_HOLD_IMPULSE_X + axis, 0);
    }
}

static void keep_on_track(const builder *build, int field) {
    p2_vector axis = P2_EXACT_POINT(*build->def, local_axis);
    start(build, P2_TERM_SLIDE, (p2_vector){-axis.y, axis.x});
    hold(build, field, 0);
}

/* ---- Types ---- */

static void revolute_rows(const builder *build) {
    pin(build);
    if (p2_has_drives(build->def)) {
        start_angle(build, 1);
        drives(build, P2_EXACT(*build->def, reference_angle));
    }
}

static void weld_rows(const builder *build) {
    if (p2_spring_acts(build->def->linear_spring)) {
        p2_spring given = build->def->linear_spring;
        add_pair(build, offset_term(build),
                 (pair_law){.law = P2_LAW_SPRING,
                            .max_force = P2_EXACT(given, max_effort),
                            .spring = law_of(given, mobility_of(build).anchors)});
    } else {
        pin(build);
    }
    start_angle(build, 1);
    if (p2_spring_acts(build->def->spring)) {
        spring(build, P2_EXACT(*build->def, reference_angle));
    } else {
        hold(build, P2_LIMIT_IMPULSE, P2_EXACT(*build->def, reference_angle));
    }
}

static void prismatic_rows(const builder *build) {
    start_angle(build, 1);
    hold(build, P2_HOLD_IMPULSE_X, P2_EXACT(*build->def, reference_angle));
    keep_on_track(build, P2_HOLD_IMPULSE_Y);
    if (p2_has_drives(build->def)) {
        start(build, P2_TERM_SLIDE, P2_EXACT_POINT(*build->def, local_axis));
        drives(build, 0);
    }
}

static void wheel_rows(const builder *build) {
    keep_on_track(build, P2_HOLD_IMPULSE_X);
    if (build->def->limit.enabled || build->def->spring.enabled) {
        start(build, P2_TERM_SLIDE, P2_EXACT_POINT(*build->def, local_axis));
        limit(build, 0);
        spring(build, 0);
    }
    if (build->def->motor.enabled) {
        start_angle(build, 1);
        motor(build, false);
    }
}

/* A rod or rope of no length has no direction, and is a hinge. */
static void distance_rows(const builder *build) {
    if (p2_has_drives(build->def)) {
        start(build, P2_TERM_LENGTH, unit_axis(0));
        drives(build, 0);
    } else if (build->def->length > 0) {
        start(build, P2_TERM_LENGTH, unit_axis(0));
        hold(build, P2_LIMIT_IMPULSE, P2_EXACT(*build->def, length));
    } else {
        pin(build);
    }
}

static void rope_rows(const builder *build) {
    if (build->def->length > 0) {
        start(build, P2_TERM_LENGTH, unit_axis(0));
        stop(build, -1, P2_EXACT(*build->def, length));
    } else {
        pin(build);
    }
}

/* Each cord stops just before it reaches its wheel, where it would lose its direction. */
static void pulley_rows(const builder *build) {
    const p2_joint_def *def = build->def;
    const float *kept = &build->memory->values[P2_KEPT_FIRST];
    const p2_joint_end *ends = build->joint->ends;
    p2_coordinate_term cords[2] = {{P2_TERM_LENGTH,
                                    P2_EXACT_POINT(*def, ground_a),
                                    arm_to(&ends[0], P2_EXACT_POINT(*def, local_anchor_a)),
                                    {0, 0},
                                    1},
                                   {P2_TERM_LENGTH,
                                    P2_EXACT_POINT(*def, ground_b),
                                    arm_to(&ends[1], P2_EXACT_POINT(*def, local_anchor_b)),
                                    {0, 0},
                                    1}};
    for (int end = 0; end < 2; end++) {
        *p2_assembly_add_coordinate(build->assembly, build->ground, build->bodies[end]) =
            cords[end];
        stop(build, 1, p2_min(P2_PULLEY_STUB * build->step->slop, kept[1]));
    }
    cords[1].weight = P2_EXACT(*def, ratio);
    *p2_assembly_add_coordinate(build->assembly, build->ground, build->bodies[0]) = cords[0];
    *p2_assembly_add_term(build->assembly, build->ground, build->bodies[1]) = cords[1];
    add(build, def->slack ? P2_LAW_STOP : P2_LAW_HOLD, P2_HOLD_IMPULSE_X, kept[0])->side = -1;
}

static void gear_rows(const builder *build) {
    p2_coordinate_term terms[2];
    for (int i = 0; i < 2; i++) {
        const p2_joint_def *geared = build->joint->geared[i];
        terms[i] = geared->type == P2_JOINT_REVOLUTE
                       ? (p2_coordinate_term){.kind = P2_TERM_ANGLE, .axis.x = 1}
                       : term_of(P2_TERM_SLIDE, geared, &build->joint->ends[2 * i],
                                 P2_EXACT_POINT(*geared, local_axis));
        terms[i].weight = i == 0 ? 1 : P2_EXACT(*build->def, ratio);
    }
    *new_term(build) = terms[0];
    *p2_assembly_add_term(build->assembly, build->bodies[2], build->bodies[3]) = terms[1];
    hold(build, P2_HOLD_IMPULSE_X, kept_constant(build));
}

static void mouse_rows(const builder *build) {
    const p2_joint_def *def = build->def;
    const int32_t bodies[] = {build->ground, build->bodies[1]};
    builder from_ground = *build;
    from_ground.bodies = bodies;
    p2_coordinate_term term = offset_term(build);
    term.arm_a = P2_EXACT_POINT(*def, target);
    pair_law pull = {.law = P2_LAW_MOTOR, .gain = P2_BAUMGARTE * build->step->inverse_h};
    if (def->spring.enabled) {
        pull = (pair_law){.law = P2_LAW_SPRING,
                          .spring = law_of(def->spring, build->joint->ends[1].inverse_mass.linear)};
    }
    pull.max_force = p2_fmin(P2_EXACT(*def, max_force), P2_EXACT(def->spring, max_effort));
    add_pair(&from_ground, term, pull);
}

/* The force acts on both bodies at b's anchor, so it keeps their angular momentum. */
static void grip(const builder *build, p2_coordinate_term term, double angle, double gain) {
    add_pair(build, term,
             (pair_law){
                 .law = P2_LAW_MOTOR, .gain = gain, .max_force = P2_EXACT(*build->def, max_force)});
    start_angle(build, 1);
    p2_assembly_row *row = add(build, P2_LAW_MOTOR, P2_MOTOR_IMPULSE, angle);
    row->gain = gain;
    row->max_force = P2_EXACT(*build->def, max_torque);
}

static void friction_rows(const builder *build) {
    grip(build, term_of(P2_TERM_SLIDE, build->def, build->joint->ends, unit_axis(0)), 0, 0);
}

static void motor_rows(const builder *build) {
    const p2_joint_end *ends = build->joint->ends;
    p2_coordinate_term term = {P2_TERM_SLIDE,
                               arm_to(&ends[0], P2_EXACT_POINT(*build->def, linear_offset)),
                               arm_to(&ends[1], (p2_vector){0, 0}), unit_axis(0), 1};
    grip(build, term, P2_EXACT(*build->def, angular_offset),
         P2_EXACT(*build->def, correction_factor) / build->step->dt);
}

static void angular_rows(const builder *build) {
    if (p2_has_drives(build->def)) {
        start_angle(build, 1);
        drives(build, P2_EXACT(*build->def, reference_angle));
    } else {
        start_angle(build, P2_EXACT(*build->def, ratio));
        hold(build, P2_LIMIT_IMPULSE,
             P2_EXACT(*build->def, reference_angle) + kept_constant(build));
    }
}

static double tooth_angle(const p2_joint_def *def, double tooth) {
    return P2_EXACT(*def, reference_angle) + P2_EXACT(*def, phase) + tooth * P2_EXACT(*def, step);
}

static void ratchet_rows(const builder *build) {
    const p2_joint_def *def = build->def;
    start_angle(build, 1);
    p2_assembly_row *row = add(build, P2_LAW_STOP, P2_LIMIT_IMPULSE,
                               tooth_angle(def, build->memory->values[P2_KEPT_FIRST]));
    row->side = def->step < 0 ? -1 : 1;
    row->pitch = P2_EXACT(*def, step);
}

static void warm_start(p2_assembly_row *row, double force) {
    if (row->law == P2_LAW_STOP) {
        force = row->side * force > 0 ? force : 0;
        row->state = force != 0 ? P2_ROW_ACTIVE : row->side > 0 ? P2_ROW_AT_LOW : P2_ROW_AT_HIGH;
    } else if (row->law != P2_LAW_HOLD && fabs(force) > P2_NEARLY_SATURATED * row->max_force) {
        row->state = force < 0 ? P2_ROW_AT_LOW : P2_ROW_AT_HIGH;
    }
    row->force = force;
}

#define ROWS_OF_TYPE(id, name, ...) name##_rows,

p2_row_range p2_add_joint_rows(p2_assembly *assembly, const p2_joint_view *joint,
                               const p2_joint_memory *memory, const int32_t *bodies, int32_t ground,
                               const p2_time_step *step) {
    static void (*const add_rows[])(const builder *) = {P2_JOINT_TYPES(ROWS_OF_TYPE)};
    int32_t first = (int32_t)assembly->rows.count;
    if (p2_assembly_make_room(assembly)) {
        add_rows[joint->def->type](
            &(builder){assembly, joint, joint->def, memory, bodies, ground, step});
    }
    for (size_t i = (size_t)first; i < assembly->rows.count; i++) {
        p2_assembly_row *row = &assembly->rows.items[i];
        double impulse = step->warm_starting ? memory->values[row->field] : 0;
        warm_start(row, impulse * step->inverse_h);
    }
    return (p2_row_range){first, (int32_t)assembly->rows.count};
}

/* ---- Back to the memory ---- */

/* A motor that a stop keeps from its speed pushes on it as hard as it can. */
static void stall_motor(const p2_assembly *assembly, const p2_assembly_row *row, double *impulses) {
    const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    bool forbidden = row->speed > coordinate->max_speed || row->speed < coordinate->min_speed;
    if (forbidden && !isinf(row->max_force)) {
        double most = copysign(row->max_force * assembly->substep, row->speed);
        impulses[P2_LIMIT_IMPULSE] += impulses[P2_MOTOR_IMPULSE] - most;
        impulses[P2_MOTOR_IMPULSE] = most;
    }
}

void p2_take_joint_impulses(const p2_assembly *assembly, p2_row_range rows, const p2_joint_def *def,
                            p2_joint_memory *memory) {
    const p2_assembly_row *first = &assembly->rows.items[rows.first];
    const p2_assembly_row *last = &assembly->rows.items[rows.end - 1];
    double impulses[P2_HOLD_IMPULSE_Y + 1] = {0};
    for (const p2_assembly_row *row = first; row <= last; row++) {
        impulses[row->field] += row->total;
    }
    if (last->law == P2_LAW_MOTOR && last->field == P2_MOTOR_IMPULSE) {
        stall_motor(assembly, last, impulses);
    } else if (last->pitch != 0) {
        memory->values[P2_KEPT_FIRST] =
            (float)floor((last->rest - tooth_angle(def, 0)) / def->step + 0.5);
    }
    for (int field = 0; field <= P2_HOLD_IMPULSE_Y; field++) {
        memory->values[field] = p2_stored_impulse(impulses[field]);
    }
    const p2_assembly_coordinate *end = p2_coordinate_of(assembly, last);
    p2_triple reaction = {0};
    for (const p2_assembly_coordinate *own = p2_coordinate_of(assembly, first); own <= end; own++) {
        if (own->bodies[own->end_count - 1] == end->bodies[end->end_count - 1]) {
            reaction = p2_triple_add_scaled(reaction, 1, own->reaction);
        }
    }
    p2_joint_set_reaction(def, memory, (p2_vec2){(float)reaction.x, (float)reaction.y},
                          (float)reaction.angle);
}
