/* Gives the bodies their reactions from a continuum.
 *
 * Explicit coupling is unstable for a body lighter than the layer of particles that touch it (the
 * added-mass instability). Such a body therefore moves as if it had 1 + `borrowed` times its
 * inertia, and the momentum of the borrowed part is soon refunded to the particles. So momentum is
 * kept, and slow motion sees the body's true mass.
 *
 * In each step the body gets 1 / (1 + `borrowed`) of the impulse that it is owed. Unlike a greater
 * mass, that leaves its damping and springs as they are, but it lags by 1 + `borrowed` steps. Past
 * LONGEST_LAG, the rigid solver multiplies the body's inertia by 1 + `ballast` instead. */
#include "particles/continuum/continuum.h"
#include "particles/readouts.h"
#include "particles/surroundings.h"

/* Explicit coupling is stable while a body's `feedback` is below this. */
static const float MOST_FEEDBACK = 1;
/* In particle steps: the most by which the load on a light body's joints and contacts may lag. */
static const float LONGEST_LAG = 30;
/* The share of a light body's borrowed momentum that goes back to the particles in each step. */
static const float REFUND = 0.1F;
/* A refund below this, over the layer's mass, becomes zero before it can become denormal. */
static const float LEAST_REFUND = 1e-15F;
/* The least share of the layer's inertia that is about its own centre, and not lost to rounding. */
static const float LEAST_INERTIA_SHARE = 1e-3F;

static void add_reaction(const p2_substep *step, const p2_shadow *shadow, float mass) {
    p2_stand_in *stand_in = p2_stand_in_at(step->system, shadow->stand_in);
    p2_contact_layer *layer = &stand_in->layer;
    p2_vec2 arm = p2_shadow_arm(step->system, shadow);
    stand_in->load = p2_wrench_add(stand_in->load, -mass, p2_wrench_at(arm, shadow->change));
    layer->feedback +=
        mass * (shadow->normal_response * p2_stand_in_inverse_mass(stand_in, arm, shadow->normal) +
                shadow->tangent_response *
                    p2_stand_in_inverse_mass(stand_in, arm, p2_left(shadow->normal)));
    float weight = mass * shadow->normal_response;
    layer->mass += weight;
    layer->moment = p2_add_scaled(layer->moment, weight, arm);
    layer->inertia += weight * (p2_dot(arm, arm) + step->system->mass);
}

/* Replaces the stand-in's load with the share that its body takes now. */
static void borrow_inertia(p2_world *world, p2_stand_in *stand_in) {
    p2_inertia_loan *loan = &stand_in->loan;
    float inertia = stand_in->inverse_inertia > 0 ? 1 / stand_in->inverse_inertia : 0;
    p2_wrench gained = {
        p2_scale(1 / stand_in->inverse_mass, p2_sub(stand_in->velocity, loan->velocity)),
        inertia * (stand_in->omega - loan->omega)};
    p2_wrench owed = p2_wrench_add(loan->owed, 1, stand_in->load);
    owed = p2_wrench_add(owed, loan->ballast - loan->borrowed, gained);
    loan->held = p2_wrench_add(loan->held, loan->borrowed, gained);
    loan->borrowed = p2_max(stand_in->layer.feedback / MOST_FEEDBACK - 1, 0);
    loan->ballast = p2_max((1 + loan->borrowed) / LONGEST_LAG - 1, 0);
    if (loan->ballast > 0) {
        p2_body_ballast(world, stand_in->memory.body, 1 + loan->ballast);
    }
    stand_in->load =
        p2_wrench_add((p2_wrench){0}, (1 + loan->ballast) / (1 + loan->borrowed), owed);
    loan->owed = p2_wrench_add(owed, -1, stand_in->load);
    loan->velocity = stand_in->velocity;
    loan->omega = stand_in->omega;
}

/* Turns a share of the held momentum into a rigid motion of the layer's particles. */
static bool plan_refund(p2_stand_in *stand_in) {
    p2_contact_layer *layer = &stand_in->layer;
    p2_wrench *held = &stand_in->loan.held;
    p2_wrench share = p2_wrench_add((p2_wrench){0}, REFUND, *held);
    if (!(layer->mass > 0) ||
        p2_length(share.linear) + fabsf(share.angular) < LEAST_REFUND * layer->mass) {
        *held = (p2_wrench){0};
        return false;
    }
    p2_vec2 center = p2_scale(1 / layer->mass, layer->moment);
    float inertia = p2_max(layer->inertia - p2_dot(center, layer->moment),
                           LEAST_INERTIA_SHARE * layer->inertia);
    layer->refund_omega = (share.angular - p2_cross(center, share.linear)) / inertia;
    layer->refund_velocity = p2_add_scaled(p2_scale(1 / layer->mass, share.linear),
                                           -layer->refund_omega, p2_left(center));
    return true;
}

static void note_push(const p2_substep *step, p2_chunk *chunk, const p2_shadow *shadow,
                      p2_vec2 change) {
    p2_note_push(step, chunk,
                 (p2_noted_push){shadow->particle, shadow->obstacle, shadow->stand_in,
                                 p2_scale(p2_mass_at(step, shadow->particle), change), P2_NONE});
}

static void refund(const p2_substep *step, p2_chunk *chunk, const p2_shadow *shadow) {
    p2_stand_in *stand_in = p2_stand_in_at(step->system, shadow->stand_in);
    p2_vec2 arm = p2_shadow_arm(step->system, shadow);
    p2_vec2 change = p2_scale(
        shadow->normal_response,
        p2_add_scaled(stand_in->layer.refund_velocity, stand_in->layer.refund_omega, p2_left(arm)));
    p2_add_velocity(&step->system->now, shadow->particle, 1, change);
    note_push(step, chunk, shadow, change);
    stand_in->loan.held = p2_wrench_add(stand_in->loan.held, -p2_mass_at(step, shadow->particle),
                                        p2_wrench_at(arm, change));
}

void p2_load_bodies(const p2_substep *step) {
    p2_system *system = step->system;
    const p2_stand_in_array *stand_ins = &system->surroundings.stand_ins;
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        p2_chunk *chunk = &system->chunks.items[i];
        for (size_t k = 0; k < chunk->shadows.count; k++) {
            const p2_shadow *shadow = &chunk->shadows.items[k];
            note_push(step, chunk, shadow, shadow->change);
            if (p2_stand_in_is_dynamic(p2_stand_in_of(system, shadow))) {
                add_reaction(step, shadow, p2_mass_at(step, shadow->particle));
            }
        }
    }
    bool refunds = false;
    for (size_t i = 0; i < stand_ins->count; i++) {
        p2_stand_in *stand_in = &stand_ins->items[i];
        if (p2_stand_in_is_dynamic(stand_in) && !stand_in->asleep) {
            borrow_inertia(step->particles->world, stand_in);
            refunds |= plan_refund(stand_in);
        } else {
            stand_in->loan.velocity = stand_in->velocity;
            stand_in->loan.omega = stand_in->omega;
        }
    }
    for (size_t i = 0; refunds && i < p2_chunk_count(system); i++) {
        p2_chunk *chunk = &system->chunks.items[i];
        for (size_t k = 0; k < chunk->shadows.count; k++) {
            refund(step, chunk, &chunk->shadows.items[k]);
        }
    }
}
