/* The precise engine's table, and what concerns its whole world: sums, the hash and checkpoints. */
#include "rigid/exact_fields.h"
#include "rigid/motion.h"
#include "rigid/precise/bodies.h"
#include "rigid/precise/joints.h"
#include "rigid/precise/loading.h"
#include "rigid/precise/precise.h"
#include "rigid/precise/step.h"

int32_t p2_first_rough_body(const p2_world *world) {
    int32_t first = P2_NONE;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        int32_t id = world->slots.body[slot];
        if (p2_exact_body_of(world, id)->rough_frames > 0 && (first == P2_NONE || id < first)) {
            first = id;
        }
    }
    return first;
}

void p2_exact_set_field_range(p2_world *world, double range) {
    world->precise->system.field_range = range;
}

static p2_world_totals sum_world(p2_world *world) {
    p2_world_totals totals = p2_stepper_world_sum(world);
    p2_vector gravity = P2_EXACT_POINT(world->settings, gravity);
    totals.kinetic = totals.potential = totals.px = totals.py = totals.angular_momentum = 0;
    for (int32_t id = 0; id < (int32_t)world->bodies.count; id++) {
        const p2_body_def *def = p2_body_at(world, id)->def;
        if (p2_body_exists(world, id) && def->active) {
            p2_movement state = p2_exact_body_of(world, id)->state;
            p2_mass mass = p2_exact_body_of(world, id)->mass;
            p2_vector at = {state.position.x, state.position.y};
            p2_triple momentum =
                p2_triple_times((p2_triple){mass.mass, mass.mass, mass.inertia}, state.velocity);
            totals.kinetic += p2_triple_dot(momentum, state.velocity) / 2;
            totals.potential -=
                p2_vector_dot(gravity, at) * mass.mass * P2_EXACT(*def, gravity_scale);
            totals.px += momentum.x;
            totals.py += momentum.y;
            totals.angular_momentum += at.x * momentum.y - at.y * momentum.x + momentum.angle;
        }
    }
    return totals;
}

static uint64_t hash_world(p2_world *world) {
    uint64_t hash = p2_stepper_world_hash(world);
    for (int32_t id = 0; id < (int32_t)world->bodies.count; id++) {
        uint64_t bits[sizeof(p2_movement) / sizeof(uint64_t)];
        memcpy(bits, &p2_exact_body_of(world, id)->state, sizeof bits);
        for (size_t i = 0; i < P2_COUNT_OF(bits) && p2_body_exists(world, id); i++) {
            hash = p2_hash_add(hash, bits[i]);
        }
    }
    return hash;
}

/* ---- Checkpoints ---- */

static bool are_finite(const void *doubles, size_t size) {
    bool finite = true;
    for (size_t i = 0; i < size / sizeof(double); i++) {
        finite &= isfinite(((const double *)doubles)[i]);
    }
    return finite;
}

static bool body_is_sound(const p2_world *world, int32_t id) {
    const p2_exact_body *body = p2_exact_body_of(world, id);
    return !p2_body_exists(world, id) ||
           (are_finite(body, offsetof(p2_exact_body, needs_high_order)) && body->step >= 0 &&
            body->rough_frames >= 0 &&
            (body->mass.mass > 0) == p2_is_dynamic(p2_body_at(world, id)));
}

static bool record_is_sound(const p2_world *world, const p2_contact_record *record) {
    return (uint64_t)record->end < 2 && (uint64_t)record->fixtures[0] < world->fixtures.count &&
           (uint64_t)record->fixtures[1] < world->fixtures.count && record->serials[0] >= 0 &&
           record->serials[1] >= 0;
}

#define ARCHIVE_ALL(archive, array)                                                                \
    do {                                                                                           \
        P2_ARCHIVE_SIZE(archive, array);                                                           \
        P2_EACH_OF (*(array), item) {                                                              \
            P2_ARCHIVE_LONGS(archive, *item);                                                      \
        }                                                                                          \
    } while (false)

static void archive_world(p2_world *world, p2_archive *archive) {
    p2_precise *precise = world->precise;
    archive->has_remainders = true;
    p2_stepper_world_archive(world, archive);
    P2_ARCHIVE_WORDS(archive, world->settings.remainder.gravity);
    ARCHIVE_ALL(archive, &precise->bodies);
    ARCHIVE_ALL(archive, &precise->joints);
    ARCHIVE_ALL(archive, &precise->records);
    ARCHIVE_ALL(archive, &precise->contacts);
    p2_archive_require(archive, precise->bodies.count == world->bodies.count &&
                                    precise->joints.count == world->joints.count &&
                                    precise->records.count == world->accounts.forces.count);
    for (int32_t id = 0; id < (int32_t)precise->bodies.count && !archive->failed; id++) {
        p2_archive_require(archive, body_is_sound(world, id));
    }
    P2_EACH_OF (precise->records, record) {
        p2_archive_require(archive, record_is_sound(world, record));
    }
}

/* ---- The engine ---- */

static const p2_engine engine = {.world_step = p2_precise_world_step,
                                 .world_archive = archive_world,
                                 .world_take_motions = p2_stepper_world_take_motions,
                                 .world_sum = sum_world,
                                 .world_hash = hash_world,
                                 .world_elastic_energy = p2_precise_world_elastic_energy,
                                 .body_create = p2_precise_body_create,
                                 .body_get_state = p2_stepper_body_get_state,
                                 .body_get_def = p2_precise_body_get_def,
                                 .body_set_def = p2_precise_body_set_def,
                                 .body_apply_impulse = p2_precise_body_apply_impulse,
                                 .body_apply_load = p2_stepper_body_apply_load,
                                 .joint_get_state = p2_precise_joint_get_state,
                                 .joint_get_error = p2_precise_joint_get_error,
                                 .after_fixture_edit = p2_precise_after_fixture_edit,
                                 .after_joint_edit = p2_precise_after_joint_edit};

bool p2_precise_open(p2_world *world) {
    world->engine = &engine;
    world->precise = calloc(1, sizeof *world->precise);
    if (!world->precise) {
        return false;
    }
    p2_exact_set_field_range(world, INFINITY);
    return p2_assembly_make_room(&world->precise->joint_rows);
}

void p2_precise_close(p2_world *world) {
    p2_precise *precise = world->precise;
    if (precise) {
        p2_array_free(&precise->bodies);
        p2_array_free(&precise->joints);
        p2_array_free(&precise->records);
        p2_array_free(&precise->contacts);
        p2_array_free(&precise->hulls);
        p2_array_free(&precise->awake);
        p2_array_free(&precise->places);
        p2_array_free(&precise->next_joints);
        p2_array_free(&precise->boxes);
        p2_array_free(&precise->branches);
        p2_array_free(&precise->members);
        p2_array_free(&precise->changes);
        p2_array_free(&precise->found_records);
        p2_array_free(&precise->passages);
        p2_array_free(&precise->events);
        p2_array_free(&precise->sleepers);
        p2_free_system(&precise->system);
        p2_assembly_free(&precise->joint_rows);
        free(precise);
    }
}
