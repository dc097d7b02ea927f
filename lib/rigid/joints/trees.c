/* A substep of a tree: reads its joints from their blocks, solves them, and adds the impulses to
 * the blocks, which go on as if they had found those themselves. */
#include "rigid/joints/trees.h"

/* As a share of its bodies' inverse masses. It lets joints that repeat each other share a load. */
static const double least_give = 2e-5;
/* A joint that is forced open gives more, up to what a block's does: twice as much at this gap. */
static const double forced_gap_in_slops = 0.2;
static const double most_give = (1 - (double)P2_FIRMNESS) / (double)P2_FIRMNESS;
/* Tension makes a chain vibrate sideways, and a light one faster than substeps can follow. So a rod
 * or a link is lent mass, up to this many times h^2 times the stiffness of that vibration. */
static const double mass_per_stiffness = 3;
/* Lent mass keeps most of the last speed, so that it damps a vibration more than a swing. It keeps
 * no more than this many radians a substep, or a loan to a fast link would be a gift of energy. */
static const double kept_share = 0.9;
static const double most_kept_angle = 0.02;
/* The drift is guessed again until it would open no joint by more than this. */
static const double drift_tolerance_in_slops = 0.01;

enum {
    MOST_DRIFT_ROUNDS = 4
};

static float *field_of(const p2_tree_branch *branch, int field) {
    return &branch->block->fields[field][branch->lane];
}

static p2_triple vector_of(const p2_tree_branch *branch, int field) {
    return (p2_triple){*field_of(branch, field), *field_of(branch, field + 1), 0};
}

static void add_to_vector(const p2_tree_branch *branch, int field, p2_triple value) {
    *field_of(branch, field) += (float)value.x;
    *field_of(branch, field + 1) += (float)value.y;
}

static p2_triple motion_of(p2_velocity velocity) {
    return (p2_triple){velocity.x, velocity.y, velocity.omega};
}

static double length_of(p2_triple v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static p2_triple rotate(double cosine, double sine, p2_triple v) {
    return (p2_triple){cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, 0};
}

static double bounded(double value, double most) {
    value = value < most ? value : most;
    return value > -most ? value : -most;
}

/* The impulse so far in this substep, on the rows that the tree solves. */
static p2_triple held_by(const p2_tree_branch *branch) {
    double locking = branch->is_locked ? (double)*field_of(branch, P2_LIMIT_IMPULSE) : 0;
    p2_triple held = vector_of(branch, P2_HOLD_IMPULSE_X);
    held.turn = locking;
    return branch->is_rod ? p2_triple_scale(locking, branch->direction) : held;
}

/* Sets the arms and the direction as the kernels do, and returns the error. */
static p2_triple place(p2_tree_branch *branch, const p2_tree_body *nodes,
                       const p2_solver_bodies *bodies) {
    p2_triple gap = vector_of(branch, P2_SPAN_X);
    gap.turn = *field_of(branch, P2_START_ANGLE);
    for (int end = 0; end < 2; end++) {
        int32_t slot = nodes[branch->nodes[end]].slot;
        p2_travel travel = bodies->travel[slot];
        p2_triple arm =
            rotate(travel.cosine, travel.sine, vector_of(branch, P2_END_FIELD(end, P2_ARM_X)));
        p2_triple moved = {travel.x, travel.y, bodies->velocity[slot].turned};
        gap = p2_triple_add(gap, p2_sign_of_end(end), p2_triple_add(arm, 1, moved));
        branch->arms[end] = arm;
    }
    double locked_at = branch->is_locked ? (double)*field_of(branch, P2_LIMIT_LOW) : gap.turn;
    p2_triple across = {gap.x, gap.y, 0};
    if (branch->is_rod) {
        branch->length = length_of(gap);
        bool acts = branch->is_locked && branch->length > 1e-12;
        branch->direction = p2_triple_scale(acts ? 1 / branch->length : 0, across);
        return p2_triple_scale(branch->length - locked_at, branch->direction);
    }
    double share = *field_of(branch, P2_YIELD_OF_B);
    branch->arms[0] = p2_triple_add(branch->arms[0], 1 - share, across);
    branch->arms[1] = p2_triple_add(branch->arms[1], -share, across);
    gap.turn -= locked_at;
    return gap;
}

static void aim(p2_tree_branch *branch, const p2_tree_body *nodes, p2_triple error,
                const p2_step_terms *terms) {
    double slop = terms->slop;
    double share = least_give * (1 + length_of(error) / (forced_gap_in_slops * slop));
    branch->give = p2_triple_scale(share < most_give ? share : most_give,
                                   p2_triple_add(nodes[branch->nodes[0]].inverse_mass, 1,
                                                 nodes[branch->nodes[1]].inverse_mass));
    p2_triple mend = p2_triple_scale(P2_MENDING_SHARE, error);
    mend = (p2_triple){bounded(mend.x, P2_MOST_MEND_IN_SLOPS * slop),
                       bounded(mend.y, P2_MOST_MEND_IN_SLOPS * slop),
                       bounded(mend.turn, P2_MOST_ANGULAR_MEND)};
    branch->wanted = p2_triple_add(p2_triple_scale(-terms->inverse_h, mend), -1,
                                   p2_triple_product(branch->give, held_by(branch)));
}

/* The rate at which a rod turns. */
static double swing_of(const p2_tree_branch *rod, const p2_tree_body *nodes) {
    p2_triple slip = p2_triple_add(p2_motion_at(nodes[rod->nodes[1]].motion, rod->arms[1]), -1,
                                   p2_motion_at(nodes[rod->nodes[0]].motion, rod->arms[0]));
    return p2_triple_dot(p2_triple_left(rod->direction), slip) / rod->length;
}

static double kept_spin(double spin, double h) {
    return bounded(kept_share * spin, most_kept_angle / h);
}

static void add_tension(p2_tree_branch *branch, p2_tree_body *nodes, double h) {
    double pull = mass_per_stiffness * h * length_of(held_by(branch));
    for (int end = 0; end < 2; end++) {
        p2_tree_body *node = &nodes[branch->nodes[end]];
        node->pull += pull;
        node->pulled_arm = p2_triple_add(node->pulled_arm, pull, branch->arms[end]);
        node->needed_inertia += pull * length_of(branch->arms[end]);
    }
    branch->lent_mass = 0;
    if (branch->is_rod && pull > 0) {
        double linear =
            nodes[branch->nodes[0]].inverse_mass.x + nodes[branch->nodes[1]].inverse_mass.x;
        branch->lent_mass = pull / branch->length - 1 / (2 * linear);
        branch->wanted =
            p2_triple_add(branch->wanted, kept_spin(swing_of(branch, nodes), h) * branch->length,
                          p2_triple_left(branch->direction));
    }
}

static void lend_inertia(p2_tree_body *node, p2_velocity velocity, double h) {
    /* The solver has repeated what was withheld, as it does all that constraints did. */
    node->free_motion = p2_triple_add(motion_of(velocity), -1, node->withheld);
    node->lent_inverse_mass = node->inverse_mass;
    node->unlent = node->free_motion;
    double need = node->needed_inertia * node->inverse_mass.turn;
    if (need > 1) {
        /* Turning about a point between its joints, it also swings its own mass. */
        p2_triple arm = p2_triple_scale(1 / node->pull, node->pulled_arm);
        need -= p2_triple_dot(arm, arm) * node->inverse_mass.turn / node->inverse_mass.x;
    }
    if (need > 1) {
        double kept = kept_spin(node->motion.turn, h);
        node->free_motion.turn = kept + (node->free_motion.turn - kept) / need;
        node->lent_inverse_mass.turn /= need;
    }
    node->pull = node->needed_inertia = 0;
    node->pulled_arm = (p2_triple){0};
}

/* See p2_anchor_drift in rows.h. */
static p2_triple drift_of(const p2_tree_branch *branch, const p2_tree_body *nodes,
                          const p2_step_terms *terms) {
    double time = terms->h / 2;
    p2_triple drift = {0};
    for (int end = 0; end < 2; end++) {
        double spin = bounded(nodes[branch->nodes[end]].motion.turn, terms->inverse_h);
        double inward = -time * spin * spin;
        drift = p2_triple_add(drift, p2_sign_of_end(end),
                              rotate(inward, inward * time * spin * (2.0 / 3), branch->arms[end]));
    }
    if (branch->is_rod && branch->length > 0) {
        double swing = bounded(swing_of(branch, nodes), terms->inverse_h);
        drift = p2_triple_add(drift, time * swing * swing * branch->length, branch->direction);
    }
    return drift;
}

/* From the nodes' motions. Returns the most that this changed any by. */
static double guess_drift(const p2_joint_tree *tree, const p2_step_terms *terms) {
    double most = 0;
    for (size_t i = 0; i < tree->branch_count; i++) {
        p2_tree_branch *branch = &tree->branches[i];
        p2_triple drift = drift_of(branch, tree->nodes, terms);
        double change = fabs(drift.x - branch->drift.x) + fabs(drift.y - branch->drift.y);
        most = change > most ? change : most;
        branch->drift = drift;
    }
    return most;
}

/* The drift depends on the motion that results, so each solution gives a better guess. Where a whip
 * cracks, the guesses may get worse instead; then going without loses energy, and gains none. */
static void solve_with_drift(const p2_joint_tree *tree, const p2_step_terms *terms) {
    double tolerance = drift_tolerance_in_slops * (double)(terms->slop * terms->inverse_h);
    double last_change = INFINITY;
    guess_drift(tree, terms);
    for (int round = 0; round < MOST_DRIFT_ROUNDS; round++) {
        p2_joint_tree_solve(tree);
        double change = guess_drift(tree, terms);
        if (change <= tolerance) {
            return;
        }
        if (change > last_change) {
            for (size_t i = 0; i < tree->branch_count; i++) {
                tree->branches[i].drift = (p2_triple){0};
            }
            p2_joint_tree_solve(tree);
            return;
        }
        last_change = change;
    }
}

static void hand_back_impulse(const p2_tree_branch *branch, p2_tree_body *nodes) {
    double along = p2_triple_dot(branch->impulse, branch->direction);
    p2_triple impulse =
        branch->is_rod ? p2_triple_scale(along, branch->direction) : branch->impulse;
    for (int end = 0; end < 2; end++) {
        p2_triple share =
            p2_impulse_from(p2_triple_scale(p2_sign_of_end(end), impulse), branch->arms[end]);
        p2_tree_body *node = &nodes[branch->nodes[end]];
        node->unlent = p2_triple_add(node->unlent, 1, p2_triple_product(node->inverse_mass, share));
        add_to_vector(branch, P2_END_FIELD(end, P2_APPLIED_X), share);
        *field_of(branch, P2_END_FIELD(end, P2_APPLIED_TURN)) += (float)share.turn;
    }
    if (branch->is_rod) {
        *field_of(branch, P2_LIMIT_IMPULSE) += (float)along;
    } else {
        add_to_vector(branch, P2_HOLD_IMPULSE_X, impulse);
        *field_of(branch, P2_LIMIT_IMPULSE) += (float)impulse.turn;
        *field_of(branch, P2_APPLIED_COUPLE) += (float)impulse.turn;
    }
}

static void hand_back_motion(p2_tree_body *node, p2_velocity *velocity) {
    node->withheld = p2_triple_add(node->motion, -1, node->unlent);
    velocity->x = (float)node->motion.x;
    velocity->y = (float)node->motion.y;
    velocity->omega = (float)node->motion.turn;
}

static void push_tree(const p2_joint_tree *tree, const p2_solver_bodies *bodies,
                      const p2_step_terms *terms) {
    p2_tree_body *nodes = tree->nodes;
    for (size_t i = 0; i < tree->branch_count; i++) {
        p2_tree_branch *branch = &tree->branches[i];
        aim(branch, nodes, place(branch, nodes, bodies), terms);
        add_tension(branch, nodes, terms->h);
    }
    for (size_t i = 0; i < tree->node_count; i++) {
        lend_inertia(&nodes[i], bodies->velocity[nodes[i].slot], terms->h);
    }
    p2_joint_tree_factor(tree);
    solve_with_drift(tree, terms);
    for (size_t i = 0; i < tree->branch_count; i++) {
        hand_back_impulse(&tree->branches[i], nodes);
    }
    for (size_t i = 0; i < tree->node_count; i++) {
        hand_back_motion(&nodes[i], &bodies->velocity[nodes[i].slot]);
    }
}

void p2_joint_trees_prepare(p2_joint_trees *trees, const p2_solver_bodies *bodies) {
    for (size_t i = 0; i < trees->branches.count; i++) {
        p2_tree_branch *branch = &trees->branches.items[i];
        branch->is_locked = *field_of(branch, P2_LIMIT_LOW) == *field_of(branch, P2_LIMIT_HIGH);
        *field_of(branch, P2_HOLD_FIRMNESS) = 1;
    }
    for (size_t i = 0; i < trees->nodes.count; i++) {
        p2_tree_body *node = &trees->nodes.items[i];
        node->withheld = (p2_triple){0};
        node->motion = motion_of(bodies->velocity[node->slot]);
    }
}

void p2_joint_trees_push(p2_joint_trees *trees, const p2_solver_bodies *bodies,
                         const p2_step_terms *terms) {
    for (size_t i = 0; i < trees->trees.count; i++) {
        push_tree(&trees->trees.items[i], bodies, terms);
    }
}
