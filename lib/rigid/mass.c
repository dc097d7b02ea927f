#include "rigid/mass.h"

#include "rigid/motion.h"
#include "rigid/parts.h"

/* Up to this many parts, summing them all again is as quick as a tally. */
static const int32_t FEW_PARTS = 64;
/* A tally that has fallen to this share of its peak has lost too many digits. */
static const double LEAST_SHARE = 1e-3;

static p2_mass mass_of_fixture(const p2_fixture_def *def, bool by_area) {
    return p2_shape_mass(&def->shape, by_area ? 1 : P2_EXACT(def->material, density));
}

static p2_mass mass_of_fixtures(const p2_world *world, const p2_body *body, bool by_area) {
    p2_mass total = {0};
    P2_EACH_FIXTURE (world, body, id) {
        p2_mass mass = mass_of_fixture(p2_fixture_at(world, id)->def, by_area);
        if (mass.mass > 0) {
            total = total.mass > 0 ? p2_mass_combine(total, mass) : mass;
        }
    }
    return total;
}

static p2_mass_tally sum_fixtures(const p2_world *world, const p2_body *body) {
    const p2_mass_data *given = &body->def->mass_data;
    p2_mass sum = mass_of_fixtures(world, body, false);
    bool by_area = sum.mass <= 0 && given->has_mass && given->mass > 0;
    sum = by_area ? mass_of_fixtures(world, body, true) : sum;
    return (p2_mass_tally){.by_area = by_area, .sum = sum, .peak = sum};
}

/* What `mass_data` makes of the fixtures' mass. The inertia is scaled with the mass. */
static p2_mass revise_mass(const p2_mass_data *given, p2_mass found, bool exactly) {
    double mass = given->has_mass ? P2_EXACT(*given, mass) : found.mass;
    mass = (float)mass < FLT_MIN ? 1 : exactly ? mass : (float)mass;
    p2_point center = given->has_center ? P2_EXACT_POINT(*given, center)
                                        : (p2_point){found.center_x, found.center_y};
    double inertia = given->has_inertia ? P2_EXACT(*given, inertia)
                     : found.mass > 0   ? found.inertia * (mass / found.mass)
                                        : 0;
    return (p2_mass){mass, center.x, center.y, (float)inertia < FLT_MIN ? 0 : inertia};
}

static void take_mass(p2_body *body, p2_mass found) {
    p2_mass mass = revise_mass(&body->def->mass_data, found, false);
    body->mass = (float)mass.mass;
    body->local_center = (p2_vec2){(float)mass.center_x, (float)mass.center_y};
    body->inertia = (float)mass.inertia;
}

p2_mass p2_body_find_mass(const p2_world *world, const p2_body *body) {
    if (!p2_is_dynamic(body)) {
        return (p2_mass){0};
    }
    p2_mass sum =
        body->tally ? world->tallies.items[body->tally - 1].sum : sum_fixtures(world, body).sum;
    return revise_mass(&body->def->mass_data, sum, true);
}

static void measure_fixture(const p2_world *world, p2_body *body, int32_t fixture) {
    P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, fixture), id) {
        const p2_part *part = p2_part_at(world, id);
        body->thickness =
            p2_min(body->thickness, p2_max(p2_part_thickness(part), world->step.slop / 4));
        for (int32_t i = 0; i < part->convex->count; i++) {
            float distance = p2_length(p2_sub(part->convex->vertices[i], body->local_center));
            body->reach = p2_max(body->reach, distance);
            body->extent = p2_max(body->extent, distance + part->convex->radius);
        }
    }
}

static void find_measures(const p2_world *world, p2_body *body) {
    body->thickness = INFINITY;
    P2_EACH_FIXTURE (world, body, fixture) {
        measure_fixture(world, body, fixture);
    }
    if (body->part_count == 0) {
        body->extent = world->step.units_per_meter;
    }
}

void p2_body_compute_mass(const p2_world *world, p2_body *body) {
    body->mass = body->inertia = body->thickness = body->reach = body->extent = 0;
    body->local_center = (p2_vec2){0, 0};
    body->tally = 0;
    if (p2_is_dynamic(body)) {
        take_mass(body, sum_fixtures(world, body).sum);
    }
    if (body->def->type != P2_BODY_STATIC) {
        find_measures(world, body);
    }
}

static void follow_center(p2_motion *motion, p2_vec2 earlier, p2_vec2 center) {
    p2_transform frame = p2_frame_of(motion, earlier);
    p2_vec2 shift = p2_rotate(frame.rotation, p2_sub(center, earlier));
    if (shift.x != 0 || shift.y != 0) {
        float omega = motion->velocity.omega;
        p2_motion_set_origin(motion, frame.position, center);
        p2_motion_set_velocity(motion, p2_add_scaled(p2_velocity_of(motion), omega, p2_left(shift)),
                               omega);
    }
}

void p2_body_update_mass(const p2_world *world, p2_body *body, p2_motion *motion) {
    p2_vec2 earlier = body->local_center;
    p2_body_compute_mass(world, body);
    follow_center(motion, earlier, body->local_center);
}

/* False if the tally no longer serves. Either definition may be NULL. */
static bool exchange(p2_mass_tally *tally, const p2_fixture_def *lost,
                     const p2_fixture_def *gained) {
    if (gained) {
        if (tally->by_area && gained->material.density > 0) {
            return false;
        }
        p2_mass mass = mass_of_fixture(gained, tally->by_area);
        tally->sum = mass.mass > 0 ? p2_mass_combine(tally->sum, mass) : tally->sum;
        tally->peak.mass = fmax(tally->peak.mass, tally->sum.mass);
        tally->peak.inertia = fmax(tally->peak.inertia, tally->sum.inertia);
    }
    p2_mass mass = lost ? mass_of_fixture(lost, tally->by_area) : (p2_mass){0};
    if (mass.mass <= 0) {
        return true;
    }
    if (tally->sum.mass - mass.mass <= LEAST_SHARE * tally->peak.mass) {
        return false;
    }
    tally->sum = p2_mass_combine(
        tally->sum, (p2_mass){-mass.mass, mass.center_x, mass.center_y, -mass.inertia});
    return tally->sum.inertia > LEAST_SHARE * tally->peak.inertia;
}

static bool update_by_tally(p2_world *world, p2_body *body, const p2_fixture_def *lost,
                            int32_t gained, p2_motion *motion) {
    p2_mass_tally *tally = &world->tallies.items[body->tally - 1];
    p2_vec2 earlier = body->local_center;
    if (p2_is_dynamic(body)) {
        if (!exchange(tally, lost, gained == P2_NONE ? NULL : p2_fixture_at(world, gained)->def)) {
            return false;
        }
        take_mass(body, tally->sum);
    }
    body->extent += p2_length(p2_sub(body->local_center, earlier));
    if (gained != P2_NONE) {
        measure_fixture(world, body, gained);
    }
    follow_center(motion, earlier, body->local_center);
    return true;
}

static void end_edit(p2_world *world, int32_t body, p2_motion *motion) {
    p2_body_end_edit(world, body, motion);
    if (world->engine->after_fixture_edit) {
        world->engine->after_fixture_edit(world, body);
    }
}

void p2_body_exchange_mass(p2_world *world, int32_t body, const p2_fixture_def *lost,
                           int32_t gained) {
    p2_body *record = p2_body_at(world, body);
    p2_motion motion = p2_body_begin_edit(world, body);
    if (!record->tally || !update_by_tally(world, record, lost, gained, &motion)) {
        p2_body_update_mass(world, record, &motion);
        if (record->part_count > FEW_PARTS && record->def->type != P2_BODY_STATIC) {
            p2_mass_tally tally = sum_fixtures(world, record);
            tally.body = body;
            if (p2_world_check(world, p2_array_push(&world->tallies, tally))) {
                record->tally = (int32_t)world->tallies.count;
            }
        }
    }
    end_edit(world, body, &motion);
}

void p2_world_finish_edits(p2_world *world) {
    for (size_t i = 0; i < world->tallies.count; i++) {
        int32_t body = world->tallies.items[i].body;
        if (p2_records_hold(&world->bodies, body) && p2_body_at(world, body)->tally) {
            p2_motion motion = p2_body_begin_edit(world, body);
            p2_body_update_mass(world, p2_body_at(world, body), &motion);
            end_edit(world, body, &motion);
        }
    }
    world->tallies.count = 0;
}
