/* The awake bodies, as arrays that kernels stream through. Slots are sorted so that bodies near
 * each other in space are near each other here. Past the last body come, in this order: padding to
 * a whole block, idle slots, the fixed ends of joints, and the copies of hubs. */
#ifndef P2_RIGID_SLOTS_H
#define P2_RIGID_SLOTS_H

#include "base/array.h"
#include "rigid/solver_bodies.h"

/* A force and torque; during a step, the velocity that they and gravity give in one substep. */
typedef struct p2_applied_load {
    float x, y, torque, unused;
} p2_applied_load;

typedef struct p2_body_traits {
    float mass, inertia;
    int32_t corner_count;
    uint32_t part_count : 30, flies : 1, is_bullet : 1;
} p2_body_traits;

/* What damping leaves of each field of a velocity after one substep. */
typedef struct p2_damping {
    float x, y, omega, turned;
} p2_damping;

/* Kernels load it as a quad, so `sleep_dt` is their `w`. */
typedef struct p2_extents {
    float thickness, reach, extent; /* see p2_body */
    float sleep_dt;                 /* dt if it may sleep, else 0 */
} p2_extents;

/* Where a body was when it became calm, and for how long it has been. */
typedef struct p2_sleep_timer {
    float x, y, angle, time;
} p2_sleep_timer;

/* A body that bounces `time` into a substep moves with this earlier velocity until then. */
typedef struct p2_delay {
    float x, y, omega, time;
} p2_delay;

typedef struct p2_identity {
    int64_t serial;
    p2_vec2 local_center;
} p2_identity;

/* What a step found out about a body. */
enum {
    P2_STATUS_AT_REST = 1,
    P2_STATUS_SPEED_LIMITED = 2,
    P2_STATUS_NONFINITE = 4,
    P2_STATUS_FAST = 8 /* it moved further than its thickness */
};

/* Over a run of slots. */
typedef struct p2_commit_summary {
    int32_t status; /* of any */
    float max_move; /* of an outline, as a share of the contact margin */
    float max_turn;
} p2_commit_summary;

typedef struct p2_slots {
    size_t count, capacity;
    p2_solver_bodies solver;
    p2_applied_load *load;
    p2_body_traits *traits;
    p2_damping *damping;
    p2_extents *extents;
    p2_sleep_timer *sleep_timer;
    p2_identity *identity;
    int32_t *body;
    int32_t *moves;        /* that a substep of its mechanism needs: see direct/pace.h */
    int32_t *strain_timer; /* see direct/needs.c */
    /* These need not follow a body to another slot. */
    p2_velocity *earlier_velocity;
    p2_delay *delay;
    int32_t *status;
    int32_t *marks; /* scratch: for sorting, depenetration and direct/needs.h */
    uint64_t *colours;
    int32_t *hub; /* P2_NONE, or its place among the hubs; while pairing, its count of pairs */
} p2_slots;

static inline bool p2_slot_is_dynamic(const p2_slots *slots, int32_t slot) {
    return slots->solver.inverse_mass[slot].linear > 0;
}

bool p2_slots_reserve(p2_slots *slots, size_t wanted);
void p2_slots_free(p2_slots *slots);
/* Makes the slots bodies that stand at the origin and that nothing can move. */
void p2_slots_clear(p2_slots *slots, size_t first, size_t count);
/* Returns the slot of one more body, for which there must be room. */
int32_t p2_slots_add(p2_slots *slots, int32_t body);
void p2_slots_copy(p2_slots *slots, size_t target, size_t source);
/* Slot i takes the body that was in slot order[i]. */
void p2_slots_permute(p2_slots *slots, const int32_t *order);

#endif
