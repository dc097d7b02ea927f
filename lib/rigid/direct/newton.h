/* One Newton step towards the velocities of active_set.h, with each row in its present state. */
#ifndef P2_RIGID_DIRECT_NEWTON_H
#define P2_RIGID_DIRECT_NEWTON_H

#include "rigid/direct/assembly.h"

/* Sets `direction`, and each coordinate's `change` along it. */
void p2_find_direction(p2_assembly *assembly, p2_mask acting);
/* Leaves in `direction` the least move that undoes the errors of the rows that hold, or at most
 * this distance of each. Sets each one's `misfit` to the error that would remain. */
void p2_find_misfits(p2_assembly *assembly, p2_real max_error);

static inline void p2_take_step(p2_assembly *assembly, p2_mask acting, p2_real share) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        p2_triple *velocity = &assembly->bodies.items[i].velocity;
        p2_triple_set(acting, velocity,
                      p2_triple_add_scaled(*velocity, share, assembly->direction.items[i]));
    }
    P2_EACH_COORDINATE(assembly, coordinate) {
        P2_SET(acting, coordinate->speed, coordinate->speed + share * coordinate->change);
    }
}

static inline p2_triple p2_momentum_to_regain(const p2_assembly *assembly, int32_t index) {
    const p2_assembly_body *body = &assembly->bodies.items[index];
    p2_triple mass = assembly->matrix.masses.items[index];
    p2_triple lost = p2_triple_subtract(body->free_velocity, body->velocity);
    return (p2_triple){mass.x * lost.x, mass.y * lost.y, mass.angle * lost.angle};
}

/* With what it has spent. */
static inline p2_real p2_unbounded_impulse(const p2_assembly_row *row, p2_real speed) {
    return row->spent + row->prior - row->weight * (speed - row->target);
}

static inline p2_real p2_bounded_impulse(const p2_assembly_row *row, p2_real speed) {
    return p2_fclamp(p2_unbounded_impulse(row, speed), row->low, row->high) - row->spent;
}

static inline p2_whole p2_state_at(const p2_assembly_row *row, p2_real unbounded) {
    return p2_pick_whole((unbounded <= row->low) | (row->low == row->high), P2_ROW_AT_LOW,
                         p2_pick_whole(unbounded >= row->high, P2_ROW_AT_HIGH, P2_ROW_ACTIVE));
}

/* Whether a row is in the wrong state by more than would show in a speed. */
static inline p2_mask p2_is_misjudged(const p2_assembly *assembly, const p2_assembly_row *row,
                                      p2_real unbounded) {
    p2_real beyond = p2_fmax(row->low - unbounded, unbounded - row->high);
    p2_real within =
        p2_pick(row->state == P2_ROW_AT_LOW, unbounded - row->low, row->high - unbounded);
    return p2_pick_whole(
        row->state == P2_ROW_ACTIVE,
        (beyond > 0) & (beyond * p2_coordinate_of(assembly, row)->inverse_mass > row->tolerance),
        (within > 0) & (row->low < row->high) & (within > row->weight * row->tolerance));
}

#endif
