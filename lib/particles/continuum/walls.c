/* What bodies do to a continuum: the forces of shadows, and those on fastened particles. */
#include "particles/continuum/continuum.h"
#include "particles/field.h"
#include "particles/surroundings.h"

/* ---- Shadows ---- */

/* The pressure's gradient, to continue it into a shadow. Along the normal, a free extrapolation is
 * unstable, so no more is taken than gravity explains. */
static p2_vec2 slope_into(const p2_substep *step, const p2_shadow *shadow, float density) {
    const p2_columns *next = &step->system->next;
    p2_vec2 slope = {next->slope_x[shadow->particle], next->slope_y[shadow->particle]};
    float measured = p2_dot(slope, shadow->normal);
    float hydrostatic =
        density * p2_dot(p2_falling_change(step, shadow->particle), shadow->normal) / step->h;
    return p2_add_scaled(
        slope, p2_clamp(measured, p2_min(hydrostatic, 0), p2_max(hydrostatic, 0)) - measured,
        shadow->normal);
}

/* The shadow has the particle's normal stress, continued with the pressure's gradient. Where that
 * falls below zero the shadow lies above the surface, and so a light body floats with no gap. */
static void add_pressure(const p2_substep *step, p2_shadow *shadow) {
    const p2_system *system = step->system;
    const p2_continuum *model = system->continuum;
    const p2_group *group = p2_group_at(step, shadow->particle);
    const int32_t i = shadow->particle;
    float pressure = system->derived.pressure[i];
    if (group->flags & P2_PLASTIC) {
        float xx = system->now.stress_xx[i];
        pressure -= p2_tensor_along((p2_tensor){xx, system->now.stress_xy[i], -xx}, shadow->normal);
    }
    p2_vec2 force = p2_scale(pressure, shadow->gradient);
    if (!(group->flags & P2_ELASTIC)) {
        p2_vec2 slope = slope_into(step, shadow, group->law.density);
        p2_tensor moment = shadow->moment;
        force = p2_scale(2, force);
        float suction = p2_max(p2_dot(force, shadow->normal), 0);
        force = p2_add(force, (p2_vec2){moment.xx * slope.x + moment.xy * slope.y,
                                        moment.xy * slope.x + moment.yy * slope.y});
        force = p2_add_scaled(force, -p2_max(p2_dot(force, shadow->normal) - suction, 0),
                              shadow->normal);
    }
    if (group->flags & P2_CAPILLARY) {
        p2_vec2 pull = {system->derived.surface_x[i], system->derived.surface_y[i]};
        force =
            p2_add_scaled(force, -shadow->hessian * p2_dot(pull, shadow->normal), shadow->normal);
    }
    float scale = step->h / group->law.density;
    shadow->change = p2_scale(-scale, force);
    shadow->normal_response = scale * (step->h * model->bulk_modulus + model->bulk_viscosity) * 4 *
                              p2_dot(shadow->gradient, shadow->gradient);
    p2_add_velocity(&system->now, i, 1, shadow->change);
}

/* The most that dry friction can change the velocity: by Coulomb's law at the wall, or by the
 * material's yielding just inside it. */
static float friction_limit(const p2_substep *step, const p2_shadow *shadow, const p2_group *group,
                            float friction) {
    float load = p2_max(p2_dot(shadow->change, shadow->normal), 0);
    if (group->flags & P2_ELASTIC) {
        return friction * load;
    }
    float area = 2 * p2_max(-p2_dot(shadow->gradient, shadow->normal), 0);
    float yield =
        group->law.friction * load + group->law.strength * area * step->h / group->law.density;
    return group->substance.type == P2_GRANULAR ? p2_min(friction * load, yield) : yield;
}

/* Viscous drag is implicit, since it grows without bound near the wall. Artificial viscosity acts
 * only along the normal, or water would have a thick boundary layer. */
static void add_drag(const p2_substep *step, p2_shadow *shadow) {
    const p2_system *system = step->system;
    const p2_obstacle *obstacle = p2_obstacle_at(system, shadow->obstacle);
    const p2_material *surface = obstacle->material;
    const p2_group *group = p2_group_at(step, shadow->particle);
    const p2_vec2 tangent = p2_right(shadow->normal);
    p2_vec2 slip = p2_shadow_slip(system, shadow);
    float scale = step->h / group->law.density;
    float rate = group->flags & P2_ELASTIC
                     ? 0
                     : scale * system->derived.viscosity[shadow->particle] * shadow->normal_drag;
    float closing = p2_dot(slip, shadow->normal);
    /* A particle that lies on the wall's skin is stopped here, so that friction knows that load. */
    bool stops = closing > 0 && shadow->distance < P2_SAFE_RANGE * p2_obstacle_skin(step, obstacle);
    float share = stops ? 1 : rate / (1 + rate);
    p2_vec2 change = p2_scale(share * closing, shadow->normal);
    shadow->change = p2_add(shadow->change, change);
    shadow->normal_response += share;
    shadow->tangent_response = 0;
    if (surface->friction > 0) {
        float speed = p2_dot(slip, tangent) + surface->tangent_speed;
        float limit = friction_limit(step, shadow, group, surface->friction);
        float stuck_share = fabsf(speed) > limit ? limit / fabsf(speed) : (float)(limit > 0);
        rate =
            scale * (P2_VISCOUS_SCALE / system->mass) * group->law.viscosity * shadow->tangent_drag;
        shadow->tangent_response = (stuck_share + rate) / (1 + rate);
        change = p2_add_scaled(change, shadow->tangent_response * speed, tangent);
        shadow->change = p2_add_scaled(shadow->change, shadow->tangent_response * speed, tangent);
    }
    p2_add_velocity(&system->now, shadow->particle, 1, change);
}

void p2_push_off_walls(const p2_substep *step, p2_chunk *chunk) {
    for (size_t i = 0; i < chunk->shadows.count; i++) {
        add_pressure(step, &chunk->shadows.items[i]);
    }
    for (size_t i = 0; i < chunk->shadows.count; i++) {
        add_drag(step, &chunk->shadows.items[i]);
    }
}

/* ---- Fastened particles: each leaves its reaction as a shadow with no obstacle ---- */

void p2_fasten(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    for (int32_t i = chunk->begin; i < chunk->end; i++) {
        if (!(now->flags[i] & P2_PARTICLE_FIXED)) {
            continue;
        }
        const p2_group *group = p2_group_at(step, i);
        p2_vec2 place = system->records.items[now->rank[i]].rest;
        p2_vec2 velocity = {0, 0};
        if (group->stand_in != P2_NONE) {
            const p2_stand_in *stand_in = p2_stand_in_at(system, group->stand_in);
            place = p2_to_world(stand_in->to, place);
            velocity = p2_stand_in_velocity_at(stand_in,
                                               p2_sub(p2_position_at(system, i), stand_in->center));
            p2_shadow reaction = {.particle = i,
                                  .obstacle = P2_NONE,
                                  .stand_in = group->stand_in,
                                  .normal = {1, 0},
                                  .change = p2_sub(velocity, p2_velocity_in(now, i)),
                                  .normal_response = 2,
                                  .tangent_response = 2};
            if (!p2_array_push(&chunk->shadows, reaction)) {
                chunk->fault = P2_CHUNK_NO_MEMORY;
            }
        } else if (group->fixed_body != P2_NONE) {
            now->flags[i] &= ~P2_PARTICLE_FIXED; /* its body is gone */
            continue;
        }
        p2_set_velocity(now, i, velocity);
        system->next.x[i] = place.x;
        system->next.y[i] = place.y;
        now->low_x[i] = now->low_y[i] = 0;
    }
}
