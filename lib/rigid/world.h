/* A world of rigid bodies: all that the layers above may use of it, with query.h. See engine.h.
 *
 * Bodies, fixtures and joints are known by ids: small integers, each kind counting from 0, which
 * are used again after a destruction. Each also has a serial number, which counts all of its kind
 * ever created. Callers pass only live ids and checked definitions. Where memory runs out, a
 * function returns P2_NONE or false, or else the next step fails; the world may then only be
 * destroyed. */
#ifndef P2_RIGID_WORLD_H
#define P2_RIGID_WORLD_H

#include "base/archive.h"
#include "base/pool.h"
#include "base/profile.h"
#include "base/simd.h"
#include "geometry/shape.h"
#include "model/joint.h"
#include "model/settings.h"

typedef struct p2_world p2_world;

/* The pool and the profile are borrowed, and either may be NULL. */
p2_world *p2_world_create(const p2_settings *settings, p2_simd simd, p2_pool *pool,
                          p2_profile *profile);
void p2_world_destroy(p2_world *world);
const p2_settings *p2_world_settings(const p2_world *world);
/* Wakes every dynamic body. */
void p2_world_set_gravity(p2_world *world, p2_point gravity);

/* Saves all state, or loads it into a world that has just been created. Ids are kept. */
void p2_world_archive(p2_world *world, p2_archive *archive);

/* ---- Stepping ---- */

typedef enum p2_contact_kind {
    P2_CONTACT_BEGIN,
    P2_CONTACT_END,
    P2_CONTACT_ENTER,
    P2_CONTACT_LEAVE
} p2_contact_kind;

/* Two fixtures began or ceased to touch. They are named by serial numbers, because an end may come
 * from a destruction. Body a was created before b, and the normal points from a to b. */
typedef struct p2_contact_event {
    p2_contact_kind kind;
    int32_t order; /* scratch: its place before sorting */
    int64_t body_a, body_b, fixture_a, fixture_b;
    p2_vec2 point, normal;
    float speed, impulse;
} p2_contact_event;

/* What happened in a step. Valid until the next one. */
typedef struct p2_step_report {
    /* Ordered by body a, body b, fixture a and fixture b, and then by time. */
    const p2_contact_event *contacts;
    size_t contact_count;
    /* Joints that passed their break values, by id in creation order: the caller destroys them. */
    const int32_t *broken_joints;
    size_t broken_joint_count;
    int32_t speed_limited_body; /* the earliest created that `max_speed` limited, or P2_NONE */
    int32_t nonfinite_body;     /* likewise; if there is one, the world must not step again */
} p2_step_report;

/* Off by default, which saves time when no one reads them. It changes no motion. Without it there
 * are no events, no count of contacts, and no memory of what pushed on what in the last step. */
void p2_world_report_contacts(p2_world *world, bool wanted);
/* False when memory ran out, or the world is too crowded. */
bool p2_world_step(p2_world *world, p2_step_report *report);

enum {
    P2_MOST_WORLDS_TOGETHER = 8
};

/* Takes the first part of a step, and p2_world_step the rest; nothing else may come between them
 * but p2_worlds_share_step. Returns whether it has work that could fill SIMD lanes with other
 * worlds'. */
bool p2_world_begin_step(p2_world *world);
/* Does that work for worlds that have it. Each gets the bits that it would alone. */
void p2_worlds_share_step(p2_world *const *worlds, size_t count);

/* Bounds the pairs of parts that are each near very many others. At first there is no bound. */
void p2_world_limit_crowding(p2_world *world, double pair_count);
/* After a step that failed for that bound, a body in the crowd; otherwise P2_NONE. */
int32_t p2_world_crowded_body(const p2_world *world);

/* May read bodies and apply loads, which last one division. False ends the step there. */
typedef bool p2_division_hook(void *context, int32_t division);
/* From such a hook: the coming division moves an awake body as if it had this many times its mass
 * and inertia, but no more weight. */
void p2_body_ballast(p2_world *world, int32_t body, float factor);
/* Takes the step in `count` equal divisions, with a call before each. What was applied earlier
 * lasts through all of them, and a joint's force and torque are the last one's. Broken joints are
 * listed division by division. A world that is stepped this way once must be so always. */
bool p2_world_step_divided(p2_world *world, int32_t count, p2_division_hook *before, void *context,
                           p2_step_report *report);

/* ---- Reading a frame: the cost of each follows the awake bodies alone ---- */

typedef struct p2_motion_list {
    const p2_body_motion *items;
    const int32_t *bodies; /* the id of each */
    size_t count;
} p2_motion_list;

typedef struct p2_world_totals {
    double kinetic, potential, px, py, angular_momentum; /* of active dynamic bodies */
    int64_t bodies, awake, contacts, fixtures, joints;
} p2_world_totals;

/* Every awake body, and every other that was created, edited or put to sleep since the last call,
 * each once, in no particular order. Valid until the next call. False when memory ran out. */
bool p2_world_take_motions(p2_world *world, p2_motion_list *motions);
p2_world_totals p2_world_sum(p2_world *world);
/* Of every body's serial number, pose, velocity and wakefulness. */
uint64_t p2_world_hash(p2_world *world);

/* ---- Bodies ---- */

typedef struct p2_body_state {
    int64_t serial;
    p2_body_type type;
    p2_transform frame; /* of the origin */
    p2_vec2 center;     /* of mass, in the world */
    p2_vec2 local_center;
    float angle;
    p2_vec2 velocity;
    float omega;
    float mass, inertia;                 /* 0 unless dynamic */
    float inverse_mass, inverse_inertia; /* 0 where nothing moves or turns it */
    bool awake, active;
} p2_body_state;

typedef struct p2_fixture_def {
    p2_shape shape; /* normalised; the world keeps a copy */
    p2_material material;
} p2_fixture_def;

/* The definition's velocity is that of the centre of mass with these fixtures. Their ids go to
 * `fixture_ids`, if that is not NULL. */
int32_t p2_body_create(p2_world *world, const p2_body_def *def, const p2_fixture_def *fixtures,
                       size_t fixture_count, int32_t *fixture_ids);
/* Its fixtures and joints go with it, and what it touched or held wakes. */
void p2_body_destroy(p2_world *world, int32_t body);
/* Any number is a valid argument, here and for fixtures and joints. */
bool p2_body_exists(const p2_world *world, int32_t body);
p2_body_state p2_body_get_state(const p2_world *world, int32_t body);
/* The body as it is now. Change the result and pass it to p2_body_set_def, which applies what
 * differs, `awake` included. If the centre of mass moves and the velocity is unchanged, the body
 * gets the velocity of its new centre. */
p2_body_def p2_body_get_def(const p2_world *world, int32_t body);
void p2_body_set_def(p2_world *world, int32_t body, const p2_body_def *def);
void p2_body_wake(p2_world *world, int32_t body);
/* Both act at the centre of mass, wake the body, and do nothing unless it is dynamic and active.
 * A force lasts one step. */
void p2_body_apply_force(p2_world *world, int32_t body, p2_vec2 force, float torque);
void p2_body_apply_impulse(p2_world *world, int32_t body, p2_vec2 impulse, float angular);
/* As p2_body_apply_force, for a load that comes every step, such as a liquid's: it neither wakes
 * the body nor keeps it awake. */
void p2_body_apply_load(p2_world *world, int32_t body, p2_vec2 force, float torque);

/* ---- Fixtures: an edit updates the mass, and wakes the body and what it touches ---- */

int32_t p2_fixture_create(p2_world *world, int32_t body, const p2_fixture_def *def);
void p2_fixture_destroy(p2_world *world, int32_t fixture);
/* Call it between edits of fixtures and the next step or saving. */
void p2_world_finish_edits(p2_world *world);
bool p2_fixture_exists(const p2_world *world, int32_t fixture);
/* Valid until the next edit of the world. */
const p2_fixture_def *p2_fixture_get_def(const p2_world *world, int32_t fixture);
/* `body` is its own or the one it moves to. The definition may point at its present vertices. */
void p2_fixture_set_def(p2_world *world, int32_t fixture, int32_t body, const p2_fixture_def *def);
int32_t p2_fixture_body(const p2_world *world, int32_t fixture);
int64_t p2_fixture_serial(const p2_world *world, int32_t fixture);
/* A body's fixtures, in the order they joined it; P2_NONE ends the list. */
int32_t p2_body_first_fixture(const p2_world *world, int32_t body);
int32_t p2_fixture_next(const p2_world *world, int32_t fixture);

/* ---- Joints ---- */

typedef struct p2_joint_state {
    int64_t serial;
    float position, speed; /* of its own coordinate */
    p2_vec2 force;         /* on body b, in the last step */
    float torque;
} p2_joint_state;

/* Creating one leaves bodies that both sleep asleep; the other edits wake them. */
int32_t p2_joint_create(p2_world *world, const p2_joint_def *def);
/* Gears that use it go with it. */
void p2_joint_destroy(p2_world *world, int32_t joint);
bool p2_joint_exists(const p2_world *world, int32_t joint);
/* A gear's bodies are the bodies b of its two joints. */
const p2_joint_def *p2_joint_get_def(const p2_world *world, int32_t joint);
/* The type, the bodies and a gear's joints must stay the same. */
void p2_joint_set_def(p2_world *world, int32_t joint, const p2_joint_def *def);
p2_joint_state p2_joint_get_state(const p2_world *world, int32_t joint);
/* The joints on a body, a gear being on the bodies b of its two joints; P2_NONE ends the list. */
int32_t p2_body_first_joint(const p2_world *world, int32_t body);
int32_t p2_joint_next(const p2_world *world, int32_t joint, int32_t body);
/* One of the gears that it drives, or P2_NONE. */
int32_t p2_joint_first_gear(const p2_world *world, int32_t joint);

#endif
