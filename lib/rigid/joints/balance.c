#include "rigid/joints/balance.h"

#include "rigid/joints/types.h"

static p2_vec2 arm_of(const p2_joint_end *end, p2_vec2 local_anchor) {
    return p2_rotate(end->rotation, p2_sub(local_anchor, end->local_center));
}

/* From a's centre to b's anchor, which for a motor joint is its origin. */
static p2_vec2 reach_of(const p2_joint_view *joint, p2_vec2 *arm_b) {
    const p2_joint_end *ends = joint->ends;
    bool anchored = p2_joint_has(joint->def->type, P2_HAS_ANCHORS);
    *arm_b = arm_of(&ends[1], anchored ? joint->def->local_anchor_b : (p2_vec2){0, 0});
    return p2_add((p2_vec2){ends[1].pose.x - ends[0].pose.x, ends[1].pose.y - ends[0].pose.y},
                  *arm_b);
}

/* Of b's anchor, relative to the point of a that is there. */
static p2_vec2 anchor_slip(const p2_joint_view *joint) {
    p2_vec2 arm_b;
    p2_vec2 arm_a = reach_of(joint, &arm_b);
    p2_velocity a = joint->ends[0].velocity;
    p2_velocity b = joint->ends[1].velocity;
    return p2_sub(p2_add_scaled((p2_vec2){b.x, b.y}, b.omega, p2_left(arm_b)),
                  p2_add_scaled((p2_vec2){a.x, a.y}, a.omega, p2_left(arm_a)));
}

static p2_joint_measure second_cord(const p2_joint_view *pulley) {
    return p2_measure_tether(pulley->def->ground_b, &pulley->ends[1], pulley->def->local_anchor_b);
}

/* ---- Error ---- */

static float excess(double value, p2_limit limit) {
    return limit.enabled
               ? p2_max(p2_max((float)(limit.low - value), (float)(value - limit.high)), 0)
               : 0;
}

/* In the coordinate of whichever of its joints is the less out. */
static p2_joint_error gear_error(const p2_joint_view *gear, double position, double kept) {
    double ratio = gear->def->ratio;
    double error = fabs(position + p2_geared_reference(gear->geared[0]) +
                        ratio * p2_geared_reference(gear->geared[1]) - kept);
    bool second = fabs(ratio) > 1;
    float size = (float)(second ? error / fabs(ratio) : error);
    return gear->geared[second]->type == P2_JOINT_REVOLUTE ? (p2_joint_error){0, size}
                                                           : (p2_joint_error){size, 0};
}

p2_joint_error p2_joint_error_of(const p2_joint_view *joint, const p2_joint_memory *memory,
                                 const p2_time_step *step) {
    const p2_joint_def *def = joint->def;
    const float *kept = &memory->values[P2_KEPT_FIRST];
    p2_vec2 arm_b;
    p2_vec2 gap = p2_sub(reach_of(joint, &arm_b), arm_of(&joint->ends[0], def->local_anchor_a));
    double angle = p2_measure_angle(joint).position;
    p2_vec2 axis = p2_rotate(joint->ends[0].rotation, def->local_axis);
    float off_track = p2_max(fabsf(p2_cross(axis, gap)), excess(p2_dot(axis, gap), def->limit));
    switch (def->type) {
    case P2_JOINT_REVOLUTE:
        return (p2_joint_error){p2_length(gap), excess(angle, def->limit)};
    case P2_JOINT_WELD:
        return (p2_joint_error){p2_spring_acts(def->linear_spring) ? 0 : p2_length(gap),
                                p2_spring_acts(def->spring) ? 0 : fabsf((float)angle)};
    case P2_JOINT_PRISMATIC:
        return (p2_joint_error){off_track, fabsf((float)angle)};
    case P2_JOINT_WHEEL:
        return (p2_joint_error){off_track, 0};
    case P2_JOINT_DISTANCE:
        return (p2_joint_error){
            excess(p2_length(gap), p2_has_drives(def) ? def->limit : p2_locked_at(def->length)), 0};
    case P2_JOINT_ROPE:
        return (p2_joint_error){p2_max(p2_length(gap) - def->length, 0), 0};
    case P2_JOINT_PULLEY: {
        double total =
            p2_joint_read(joint, memory, step).position + def->ratio * second_cord(joint).position;
        float stretch = (float)(total - kept[0]) / p2_max(def->ratio, 1);
        return (p2_joint_error){def->slack ? p2_max(stretch, 0) : fabsf(stretch), 0};
    }
    case P2_JOINT_GEAR:
        return gear_error(joint, p2_joint_coordinate(joint), p2_join_kept(kept[0], kept[1]));
    case P2_JOINT_ANGULAR: {
        p2_pose a = joint->ends[0].pose;
        double slip = angle - (def->ratio - 1.0) * p2_whole_angle(a.angle, a.turns) -
                      p2_join_kept(kept[0], kept[1]);
        return (p2_joint_error){0, p2_has_drives(def)
                                       ? excess(angle, def->limit)
                                       : fabsf((float)slip) / p2_max(fabsf(def->ratio), 1)};
    }
    case P2_JOINT_RATCHET: {
        float behind = (float)(def->phase + (double)kept[0] * def->step - angle);
        return (p2_joint_error){0, p2_max(def->step < 0 ? -behind : behind, 0)};
    }
    default:
        return (p2_joint_error){0};
    }
}

/* ---- Energy and work ---- */

/* Past the stretch at which it reaches its greatest effort, a spring's force is constant. */
static double spring_energy(p2_spring spring, double inverse_mass, double stretch) {
    if (!spring.enabled || !(inverse_mass > 0)) {
        return 0;
    }
    double stiffness = p2_spring_constants(spring, 1 / inverse_mass).stiffness;
    return stiffness * fabs(stretch) > spring.max_effort
               ? spring.max_effort * (fabs(stretch) - spring.max_effort / (2 * stiffness))
               : stiffness * stretch * stretch / 2;
}

double p2_joint_elastic_energy(const p2_joint_view *joint, const p2_joint_memory *memory,
                               const p2_time_step *step) {
    const p2_joint_def *def = joint->def;
    if (!p2_joint_has(def->type, P2_ANY_SPRING)) {
        return 0;
    }
    p2_spring_mobility mobility = p2_joint_spring_mobility(joint, memory, step);
    return spring_energy(def->spring, mobility.coordinate,
                         p2_joint_coordinate(joint) - def->spring.target) +
           spring_energy(def->linear_spring, mobility.anchors, p2_measure_length(joint).position);
}

static bool pulls_a_point(const p2_joint_def *def) {
    return p2_joint_has(def->type, P2_HAS_TARGET | P2_HAS_OFFSETS);
}

bool p2_joint_is_active(const p2_joint_def *def) {
    return def->motor.enabled || pulls_a_point(def);
}

p2_driven_speeds p2_joint_driven_speeds(const p2_joint_view *joint, const p2_time_step *step) {
    const p2_joint_def *def = joint->def;
    float spin = joint->ends[1].velocity.omega - joint->ends[0].velocity.omega;
    if (pulls_a_point(def)) {
        return (p2_driven_speeds){spin, anchor_slip(joint)};
    }
    bool slides = p2_joint_has(def->type, P2_HAS_LINEAR_MOTOR);
    return (p2_driven_speeds){
        slides ? p2_joint_read(joint, &(p2_joint_memory){{0}}, step).speed : spin, {0, 0}};
}

/* A rod, a weld and a rigid ratio are solved as locked limits, but they have no stop. */
p2_joint_loads p2_joint_drive_impulses(const p2_joint_def *def, const p2_joint_memory *memory) {
    bool has_stop = def->limit.enabled ||
                    p2_joint_has(def->type, P2_HAS_MAX_LENGTH | P2_HAS_TEETH | P2_HAS_GROUNDS);
    return (p2_joint_loads){memory->values[P2_MOTOR_IMPULSE],
                            has_stop ? memory->values[P2_LIMIT_IMPULSE] : 0,
                            memory->values[P2_SPRING_IMPULSE]};
}

double p2_joint_drive_work(const p2_joint_memory *memory, p2_driven_speeds before,
                           p2_driven_speeds after) {
    p2_vec2 pull = {memory->values[P2_HOLD_IMPULSE_X], memory->values[P2_HOLD_IMPULSE_Y]};
    return ((double)memory->values[P2_MOTOR_IMPULSE] * (before.motor + after.motor) +
            p2_dot(pull, p2_add(before.point, after.point))) /
           2;
}

/* A joint's impulses do no work in all, or none but its drives'. So what the other ends gain
 * through it is minus the work of its reaction on the kinematic ends' share of its motion. */
double p2_joint_kinematic_power(const p2_joint_view *joint, const p2_joint_memory *memory,
                                const p2_time_step *step) {
    const p2_joint_def *def = joint->def;
    p2_joint_view held = *joint;
    for (int i = 0; i < P2_MAX_JOINT_ENDS; i++) {
        if (held.ends[i].inverse_mass.linear > 0) {
            held.ends[i].velocity = (p2_velocity){0};
        }
    }
    p2_joint_reading reading = p2_joint_read(&held, memory, step);
    switch (def->type) {
    case P2_JOINT_GEAR: {
        const p2_joint_def *second = joint->geared[1];
        float on_b =
            second->type == P2_JOINT_REVOLUTE
                ? reading.torque
                : p2_dot(reading.force, p2_rotate(joint->ends[2].rotation, second->local_axis));
        return def->ratio == 0 ? 0 : -(double)on_b / def->ratio * reading.speed;
    }
    case P2_JOINT_PULLEY: {
        const p2_joint_end *b = &joint->ends[1];
        p2_vec2 anchor = p2_add((p2_vec2){b->pose.x, b->pose.y}, arm_of(b, def->local_anchor_b));
        double pull = p2_dot(reading.force, p2_normalize(p2_sub(def->ground_b, anchor)));
        return pull * (reading.speed / def->ratio + second_cord(&held).speed);
    }
    case P2_JOINT_MOUSE:
        return 0;
    default: {
        float ratio = def->type == P2_JOINT_ANGULAR && !p2_has_drives(def) ? def->ratio : 1;
        float spin = held.ends[1].velocity.omega - ratio * held.ends[0].velocity.omega;
        return -((double)p2_dot(reading.force, anchor_slip(&held)) + (double)reading.torque * spin);
    }
    }
}
