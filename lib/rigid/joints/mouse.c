/* A mouse joint pulls b's anchor to a point of the world, by a spring of bounded force. */
#include "rigid/joints/point_rows.h"

enum {
    TARGET = P2_FIRST_OWN_FIELD(2),
    MAX_IMPULSE = TARGET + 2,
    COMPLIANCE, /* the speed that the spring yields for each unit of impulse */
    PULL_RATE,  /* and the speed that it asks for each unit of stretch */
    FIELD_COUNT
};

#include "rigid/joints/passes.h"

P2_INLINE void look_ahead(p2_solving *joints) {
    if (joints->stage == P2_PREPARE) {
        p2_vectors center = {joints->ends[1].pose.x, joints->ends[1].pose.y};
        p2_put_vectors(joints, P2_SPAN_X, p2_vectors_sub(center, p2_get_vectors(joints, TARGET)));
    }
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_row held = {0};
    held.ends[1] = p2_force_at(joints->ends[1].arm, p2_get_vectors(joints, P2_HOLD_IMPULSE_X));
    return held;
}

P2_INLINE void solve(p2_solving *joints) {
    if (joints->stage != P2_SOLVE) {
        return;
    }
    const p2_solving_end *body = &joints->ends[1];
    p2_pin pin = {
        .arm_b = body->arm, .linear = body->inverse_mass, .angular_b = body->inverse_inertia};
    p2_vectors stretch =
        p2_vectors_add(p2_vectors_add(p2_get_vectors(joints, P2_SPAN_X), body->arm), body->travel);
    p2_apply(joints, p2_row_times(p2_splat(-1), held_impulse(joints)));
    p2_vectors change = p2_vectors_sub(p2_vectors_scale(-p2_get(joints, PULL_RATE), stretch),
                                       p2_velocity_at(body, body->arm));
    p2_put_vectors(joints, P2_HOLD_IMPULSE_X,
                   p2_pin_bounded_impulse(joints, p2_softened(pin, p2_get(joints, COMPLIANCE)),
                                          change, p2_get(joints, MAX_IMPULSE)));
    p2_apply(joints, held_impulse(joints));
}

/* The spring is implicit, with the body's mass. Without one the pull is as stiff as a joint. */
static void pack(const p2_packing *packing) {
    const p2_joint_def *def = packing->def;
    /* A weaker spring or damper does nothing, and its compliance would overflow. */
    const float least_phase = 1e-7F;
    const float least_damper = 1e-14F;
    float h = packing->step->h;
    float inverse_mass = packing->joint->ends[1].inverse_mass.linear;
    float phase = p2_spring_phase(def->spring, inverse_mass, packing->step);
    float damper = def->spring.damping * h * inverse_mass;
    p2_pack_vector(packing, TARGET, def->target);
    if (!def->spring.enabled) {
        *p2_packed(packing, PULL_RATE) = P2_BAUMGARTE / h;
    } else if (phase > least_phase) {
        float damping = 2 * def->spring.damping_ratio + phase + damper / phase;
        *p2_packed(packing, COMPLIANCE) = inverse_mass / (phase * damping);
        *p2_packed(packing, PULL_RATE) = phase / (h * damping);
    } else if (damper > least_damper) {
        *p2_packed(packing, COMPLIANCE) = inverse_mass / damper;
    } else {
        return;
    }
    *p2_packed(packing, MAX_IMPULSE) = p2_min(def->max_force, def->spring.max_effort) * h;
}

static p2_joint_measure measure(const p2_joint_view *joint) {
    return p2_measure_tether(joint->def->target, &joint->ends[1], joint->def->local_anchor_b);
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(mouse) = {&solver, pack, measure, NULL};
