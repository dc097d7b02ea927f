#include "rigid/precise/joints.h"

#include "rigid/direct/joint_rows.h"
#include "rigid/joint_ends.h"
#include "rigid/joints/types.h"

enum {
    GROUND = P2_MAX_JOINT_ENDS /* among the bodies of a joint that is looked at alone */
};

static p2_vector center_of(const p2_world *world, int32_t body) {
    return body == P2_NONE ? (p2_vector){0, 0} : p2_center_in(p2_exact_body_of(world, body));
}

static p2_vector arm_of(const p2_world *world, int32_t body, p2_vector anchor) {
    return p2_vector_add_scaled(anchor, -1, center_of(world, body));
}

/* ---- Springs ---- */

/* Of two bodies' relative angle, if they are pinned at these arms. */
static double hinged_mobility(p2_triple a, p2_vector arm_a, p2_triple b, p2_vector arm_b) {
    p2_vector span = p2_vector_add_scaled(arm_a, -1, arm_b);
    double cross = p2_vector_cross(arm_a, arm_b);
    double coupling = a.angle * b.angle / (a.x + b.x);
    double swing = a.angle * p2_vector_dot(arm_a, arm_a) + b.angle * p2_vector_dot(arm_b, arm_b);
    return (a.angle + b.angle + coupling * p2_vector_dot(span, span)) /
           (1 + (swing + coupling * cross * cross) / (a.x + b.x));
}

/* The inverse mass with which a spring has its frequency. */
static double spring_mobility(const p2_world *world, int32_t joint, bool of_anchors) {
    const p2_joint_def *def = &p2_joint_at(world, joint)->def;
    const double *levers = world->precise->joints.items[joint].levers;
    p2_triple a = p2_exact_inverse_mass(world, def->body_a);
    p2_triple b = p2_exact_inverse_mass(world, def->body_b);
    if (of_anchors || a.x + b.x == 0) {
        return def->type == P2_JOINT_MOUSE ? b.x : a.x + b.x;
    }
    if (def->type == P2_JOINT_ANGULAR) {
        return a.angle + b.angle;
    }
    if (def->type == P2_JOINT_PRISMATIC) {
        double lever = levers[0] + levers[1];
        double turning = a.angle * b.angle;
        return a.x + b.x + (turning > 0 ? lever * lever * turning / (a.angle + b.angle) : 0);
    }
    if (p2_joint_has(def->type, P2_HAS_LINEAR_SPRING)) {
        return a.x + b.x + a.angle * levers[0] * levers[0] + b.angle * levers[1] * levers[1];
    }
    p2_vector turn = p2_frame_at((p2_triple){0, 0, P2_EXACT(*def, reference_angle)}).rotation;
    p2_vector arm_a = arm_of(world, def->body_a, P2_EXACT_POINT(*def, local_anchor_a));
    p2_vector arm_b = arm_of(world, def->body_b, P2_EXACT_POINT(*def, local_anchor_b));
    return hinged_mobility(a, arm_a, b, p2_vector_rotate(turn, arm_b));
}

static void set_spring(const p2_world *world, int32_t joint, p2_system_row *row) {
    const p2_joint_def *def = &p2_joint_at(world, joint)->def;
    bool is_second = row->partner != 0 && def->type != P2_JOINT_MOUSE;
    double mobility = spring_mobility(world, joint, row->partner != 0);
    p2_spring_law law = p2_spring_constants(is_second ? def->linear_spring : def->spring,
                                            mobility > 0 ? 1 / mobility : 0);
    row->stiffness = law.stiffness;
    row->damping = law.damping;
}

/* ---- Rows ---- */

/* A rod, a weld and a rigid ratio are held as locked limits, but they have no stop. */
static p2_row_load load_of(const p2_joint_def *def, const p2_assembly_row *row) {
    if (row->field == P2_LIMIT_IMPULSE) {
        return row->law == P2_LAW_STOP || def->limit.enabled ? P2_STOP_LOAD : P2_NO_LOAD;
    }
    return row->field == P2_MOTOR_IMPULSE    ? P2_DRIVE_LOAD
           : row->field == P2_SPRING_IMPULSE ? P2_SPRING_LOAD
                                             : P2_NO_LOAD;
}

static void convert_law(const p2_joint_def *def, const p2_assembly_row *given, p2_system_row *row) {
    static const p2_precise_law LAWS[] = {[P2_LAW_HOLD] = P2_HOLD,
                                          [P2_LAW_STOP] = P2_STOP,
                                          [P2_LAW_MOTOR] = P2_DRIVE,
                                          [P2_LAW_SPRING] = P2_ELASTIC};
    double side = given->law == P2_LAW_STOP ? given->side : 1;
    *row = (p2_system_row){.law = LAWS[given->law],
                           .rest = side * given->rest,
                           .speed = given->speed,
                           .gain = given->gain,
                           .strength = given->max_force,
                           .holding_strength = given->max_force,
                           .restitution = given->restitution,
                           .min_approach = given->min_approach,
                           .pitch = fabs(given->pitch),
                           .partner = given->leads_pair - given->follows_pair,
                           .pair = P2_NONE,
                           .side = side,
                           .load = load_of(def, given),
                           .does_work = def->type == P2_JOINT_MOUSE ||
                                        (given->law == P2_LAW_MOTOR && p2_joint_is_active(def))};
}

static bool is_rigid_ratio(const p2_joint_def *def) {
    return def->type == P2_JOINT_ANGULAR && !p2_has_drives(def);
}

/* Whether its last row has a `rest` that follows from how its bodies stood. */
static bool has_constant(const p2_joint_def *def) {
    return p2_joint_has(def->type, P2_HAS_JOINTS | P2_HAS_GROUNDS | P2_HAS_TEETH);
}

/* The shared rows are asked for about the bodies' origins, and moved to their exact centres. */
size_t p2_make_joint_rows(const p2_world *world, int32_t joint, const int32_t *places,
                          int32_t ground, p2_system_row rows[P2_MOST_ROWS]) {
    static const int32_t ENDS[] = {0, 1, 2, 3};
    const p2_joint *record = p2_joint_at(world, joint);
    const p2_joint_def *def = &record->def;
    int32_t bodies[P2_MAX_JOINT_ENDS + 1] = {[GROUND] = P2_NONE};
    p2_joint_view view = p2_joint_view_of(world, def);
    for (int end = p2_joint_bodies(world, def, bodies); end-- > 0;) {
        view.ends[end].local_center = (p2_vec2){0, 0};
    }
    p2_assembly *assembly = &world->precise->joint_rows;
    p2_assembly_clear(assembly);
    p2_add_joint_rows(assembly, &view, &record->memory, ENDS, GROUND, &world->step);
    assert(!assembly->failed && assembly->rows.count <= P2_MOST_ROWS);
    p2_system_row *row = rows;
    P2_EACH_OF (assembly->rows, given) {
        if (given->law == P2_LAW_MOTOR && given->max_force == 0) {
            continue;
        }
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, given);
        convert_law(def, given, row);
        row->joint = joint;
        row->end_count = coordinate->end_count;
        for (int end = 0; end < row->end_count; end += 2) {
            const int32_t *ends = &coordinate->bodies[end];
            p2_coordinate_term term = coordinate->terms[end / 2];
            term.arm_a = arm_of(world, bodies[ends[0]], term.arm_a);
            term.arm_b = arm_of(world, bodies[ends[1]], term.arm_b);
            term.weight *= row->side;
            row->terms[end / 2] = term;
            row->bodies[end] = ends[0] == GROUND ? ground : places[ends[0]];
            row->bodies[end + 1] = places[ends[1]];
        }
        if (row->law == P2_ELASTIC) {
            set_spring(world, joint, row);
        }
        row++;
    }
    double constant = world->precise->joints.items[joint].constant;
    if (has_constant(def)) {
        row[-1].rest = row[-1].side * constant;
    } else if (is_rigid_ratio(def)) {
        row[-1].rest = P2_EXACT(*def, reference_angle) + constant;
    }
    return (size_t)(row - rows);
}

/* ---- A joint by itself ---- */

typedef struct lone_joint {
    const p2_joint_def *def;
    p2_frame_of_body frames[GROUND + 1];
    p2_triple velocities[GROUND + 1];
    p2_system_row rows[P2_MOST_ROWS];
    size_t row_count;
} lone_joint;

static void measure(const lone_joint *joint, p2_system_row *row) {
    p2_linearise(row->terms, row->bodies, row->end_count, joint->frames, &row->at);
    row->rate = 0;
    for (int end = 0; end < row->end_count; end++) {
        row->rate += p2_triple_dot(row->at.jacobian[end], joint->velocities[row->bodies[end]]);
    }
}

static void look_at(const p2_world *world, int32_t id, lone_joint *joint) {
    static const int32_t ENDS[] = {0, 1, 2, 3};
    int32_t bodies[GROUND + 1] = {P2_NONE, P2_NONE, P2_NONE, P2_NONE, P2_NONE};
    joint->def = &p2_joint_at(world, id)->def;
    p2_joint_bodies(world, joint->def, bodies);
    for (int end = 0; end <= GROUND; end++) {
        joint->frames[end] = (p2_frame_of_body){.rotation.x = 1};
        joint->velocities[end] = (p2_triple){0};
        if (bodies[end] != P2_NONE) {
            joint->frames[end] = p2_frame_at(p2_exact_body_of(world, bodies[end])->state.position);
            joint->velocities[end] = p2_exact_body_of(world, bodies[end])->state.velocity;
        }
    }
    joint->row_count = p2_make_joint_rows(world, id, ENDS, GROUND, joint->rows);
    for (size_t i = 0; i < joint->row_count; i++) {
        measure(joint, &joint->rows[i]);
    }
}

static double reference_of(const p2_world *world, int32_t geared) {
    const p2_joint_def *def = &p2_joint_at(world, geared)->def;
    return def->type == P2_JOINT_REVOLUTE ? P2_EXACT(*def, reference_angle) : 0;
}

/* Its own coordinate is this row's gap. */
static p2_system_row own_coordinate(const p2_world *world, const lone_joint *joint) {
    const p2_joint_def *def = joint->def;
    p2_system_row row = {.end_count = 2, .bodies = {0, 1}};
    p2_coordinate_term *term = &row.terms[0];
    *term = (p2_coordinate_term){P2_TERM_LENGTH,
                                 arm_of(world, def->body_a, P2_EXACT_POINT(*def, local_anchor_a)),
                                 arm_of(world, def->body_b, P2_EXACT_POINT(*def, local_anchor_b)),
                                 P2_EXACT_POINT(*def, local_axis), 1};
    if (def->type == P2_JOINT_GEAR) {
        row = joint->rows[0];
        row.rest = reference_of(world, def->joint_a) +
                   P2_EXACT(*def, ratio) * reference_of(world, def->joint_b);
    } else if (def->type == P2_JOINT_PULLEY) {
        row = joint->rows[0];
        row.rest = 0;
    } else if (def->type == P2_JOINT_MOUSE) {
        row.bodies[0] = GROUND;
        term->arm_a = P2_EXACT_POINT(*def, target);
    } else if (p2_joint_has(def->type, P2_HAS_AXIS)) {
        term->kind = P2_TERM_SLIDE;
    } else if (!p2_joint_has(def->type, P2_HAS_LENGTH | P2_HAS_MAX_LENGTH)) {
        *term = (p2_coordinate_term){.kind = P2_TERM_ANGLE, .axis.x = 1, .weight = 1};
        row.rest = P2_EXACT(*def, reference_angle);
    }
    measure(joint, &row);
    return row;
}

/* ---- Edits ---- */

static double rigid_ratio_of(const p2_joint_def *def) {
    return def && is_rigid_ratio(def) ? P2_EXACT(*def, ratio) : 1;
}

/* The angle of the last tooth. A joint that is placed on one is on it, whatever rounding says. */
static double tooth_behind(const p2_joint_def *def, double angle) {
    double step = P2_EXACT(*def, step);
    double phase = P2_EXACT(*def, phase);
    return P2_EXACT(*def, reference_angle) + phase + step * floor((angle - phase) / step + 1e-9);
}

/* A new ratio, or new teeth, count from where the bodies are. */
void p2_precise_after_joint_edit(p2_world *world, int32_t joint, const p2_joint_def *before) {
    if (!p2_world_check(world, p2_array_resize(&world->precise->joints, world->joints.count))) {
        return;
    }
    p2_exact_joint *exact = &world->precise->joints.items[joint];
    *exact = before ? *exact : (p2_exact_joint){0};
    lone_joint now;
    look_at(world, joint, &now);
    const p2_joint_def *def = now.def;
    p2_system_row own = own_coordinate(world, &now);
    if (!before) {
        exact->levers[0] = own.at.jacobian[0].angle;
        exact->levers[1] = own.at.jacobian[1].angle;
    }
    if (def->type == P2_JOINT_ANGULAR) {
        double change = rigid_ratio_of(def) - rigid_ratio_of(before);
        exact->constant =
            is_rigid_ratio(def) ? exact->constant - change * now.frames[0].position.angle : 0;
    } else if (def->type == P2_JOINT_RATCHET) {
        if (!before || before->step != def->step || before->phase != def->phase ||
            before->reference_angle != def->reference_angle) {
            exact->constant = tooth_behind(def, p2_gap_of(&own));
        }
    } else if (has_constant(def) &&
               (!before || P2_EXACT(*before, ratio) != P2_EXACT(*def, ratio))) {
        const p2_system_row *last = &now.rows[now.row_count - 1];
        exact->constant = last->side * last->at.value;
    }
}

/* ---- Readings ---- */

p2_exact_joint_state p2_joint_get_exact_state(const p2_world *world, int32_t joint) {
    lone_joint now;
    look_at(world, joint, &now);
    p2_system_row own = own_coordinate(world, &now);
    const p2_exact_joint *exact = &world->precise->joints.items[joint];
    return (p2_exact_joint_state){p2_gap_of(&own),
                                  own.rate,
                                  {exact->reaction.x, exact->reaction.y},
                                  exact->reaction.angle,
                                  exact->loads[P2_DRIVE_LOAD],
                                  exact->loads[P2_STOP_LOAD],
                                  exact->loads[P2_SPRING_LOAD]};
}

p2_joint_state p2_precise_joint_get_state(const p2_world *world, int32_t joint) {
    p2_exact_joint_state exact = p2_joint_get_exact_state(world, joint);
    return (p2_joint_state){p2_joint_at(world, joint)->serial, (float)exact.position,
                            (float)exact.speed, p2_round_point(exact.force), (float)exact.torque};
}

p2_joint_error p2_precise_joint_get_error(const p2_world *world, int32_t joint) {
    lone_joint now;
    look_at(world, joint, &now);
    double squares[2] = {0, 0};
    for (size_t i = 0; i < now.row_count && p2_joint_acts(world, now.def); i++) {
        const p2_system_row *row = &now.rows[i];
        double gap = p2_gap_of(row);
        bool is_broken = row->law == P2_HOLD || (row->law == P2_STOP && gap < 0);
        squares[row->terms[0].kind == P2_TERM_ANGLE] += is_broken ? gap * gap : 0;
    }
    return (p2_joint_error){(float)sqrt(squares[0]), (float)sqrt(squares[1])};
}

/* Past the stretch at which it reaches its strength, a spring's force is constant. */
static double energy_of(const p2_system_row *spring) {
    double stretch =
        p2_length_of(p2_gap_of(spring), spring->partner ? p2_gap_of(spring + spring->partner) : 0);
    return spring->stiffness * stretch > spring->strength
               ? spring->strength * (stretch - spring->strength / (2 * spring->stiffness))
               : spring->stiffness * stretch * stretch / 2;
}

double p2_precise_world_elastic_energy(const p2_world *world) {
    double energy = 0;
    for (int32_t id = 0; id < (int32_t)world->joints.count; id++) {
        const p2_joint_def *def = &p2_joint_at(world, id)->def;
        if (!p2_joint_exists(world, id) || !p2_joint_has(def->type, P2_ANY_SPRING) ||
            !(def->spring.enabled || def->linear_spring.enabled) || !p2_joint_acts(world, def)) {
            continue;
        }
        lone_joint now;
        look_at(world, id, &now);
        for (const p2_system_row *row = now.rows; row < now.rows + now.row_count; row++) {
            energy += row->law == P2_ELASTIC && row->partner >= 0 ? energy_of(row) : 0;
        }
    }
    return energy;
}
