#include "rigid/direct/open_joints.h"

#include "rigid/direct/newton.h"

/* Moves the dynamic bodies by this share of `direction`, at once. */
static void displace(p2_assembly *assembly, double share) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        assembly->frames.items[i] = p2_frame_at(p2_triple_add_scaled(
            assembly->frames.items[i].position, share, assembly->direction.items[i]));
    }
    P2_EACH_COORDINATE(assembly, coordinate) {
        p2_linearise(coordinate->terms, coordinate->bodies, coordinate->end_count,
                     assembly->frames.items, &coordinate->at[assembly->now]);
    }
    assembly->factorised = false;
}

void p2_close_open_joints(p2_assembly *assembly) {
    const double max_turn = 0.25;
    p2_find_misfits(assembly, P2_MAX_JOINT_CORRECTION * assembly->slop);
    double turn = max_turn;
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        turn = p2_fmax(fabs(assembly->direction.items[i].angle), turn);
    }
    displace(assembly, max_turn / turn);
    assembly->open = p2_has_open_joint(assembly);
}
