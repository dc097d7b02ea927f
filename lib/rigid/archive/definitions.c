#include "rigid/archive/definitions.h"

#include <string.h>

#define ARCHIVE_ENUM(archive, field, last)                                                         \
    ((field) = (__typeof__(field))p2_archive_index(archive, (int32_t)(field), 0, (last) + 1))

/* The fields of a struct from `first` to `last`, all of four bytes. */
#define ARCHIVE_RANGE(archive, record, first, last)                                                \
    p2_archive_words(archive, (char *)(record) + offsetof(__typeof__(*(record)), first),           \
                     offsetof(__typeof__(*(record)), last) + sizeof(record)->last -                \
                         offsetof(__typeof__(*(record)), first))

void p2_archive_finite(p2_archive *archive, void *floats, size_t size) {
    p2_archive_words(archive, floats, size);
    for (size_t offset = 0; archive->loading && floats && offset < size; offset += sizeof(float)) {
        float value = 0;
        memcpy(&value, (char *)floats + offset, sizeof value);
        p2_archive_require(archive, isfinite(value));
    }
}

int32_t p2_archive_index(p2_archive *archive, int32_t index, int32_t low, size_t end) {
    P2_ARCHIVE_WORDS(archive, index);
    bool valid = p2_archive_require(archive, index >= low && index < (int64_t)end);
    return valid || !archive->loading ? index : low;
}

void p2_archive_counter(p2_archive *archive, int64_t *counter) {
    P2_ARCHIVE_LONGS(archive, *counter);
    p2_archive_require(archive, *counter >= 0 && *counter < INT64_MAX / 4);
}

void p2_archive_body_def(p2_archive *archive, p2_body_def *def) {
    ARCHIVE_ENUM(archive, def->type, P2_BODY_DYNAMIC);
    ARCHIVE_RANGE(archive, def, linear_damping, gravity_scale);
    bool *flags[] = {&def->allow_sleep,
                     &def->fixed_rotation,
                     &def->bullet,
                     &def->active,
                     &def->mass_data.has_mass,
                     &def->mass_data.has_center,
                     &def->mass_data.has_inertia};
    for (size_t i = 0; i < P2_COUNT_OF(flags); i++) {
        p2_archive_bool(archive, flags[i]);
    }
    P2_ARCHIVE_FINITE(archive, def->mass_data.mass);
    P2_ARCHIVE_FINITE(archive, def->mass_data.center);
    P2_ARCHIVE_FINITE(archive, def->mass_data.inertia);
    ARCHIVE_ENUM(archive, def->drag.duration, P2_UNTIL_TOUCH);
    ARCHIVE_RANGE(archive, &def->drag, constant, axis);
    ARCHIVE_ENUM(archive, def->align_to_velocity, P2_UNTIL_TOUCH);
}

static void archive_shape(p2_archive *archive, p2_shape *shape) {
    ARCHIVE_ENUM(archive, shape->kind, P2_SHAPE_CHAIN);
    P2_ARCHIVE_FINITE(archive, shape->radius);
    p2_archive_bool(archive, &shape->loop);
    p2_archive_bool(archive, &shape->one_sided);
    size_t count = p2_archive_count(archive, shape->vertex_count, sizeof(p2_vec2));
    if (archive->loading) {
        shape->vertices = count > 0 ? malloc(count * sizeof(p2_vec2)) : NULL;
        shape->vertex_count = p2_archive_require(archive, shape->vertices != NULL) ? count : 0;
    }
    p2_archive_finite(archive, shape->vertices, shape->vertex_count * sizeof(p2_vec2));
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, p2_shape_is_normal(shape));
    }
}

void p2_archive_fixture_def(p2_archive *archive, p2_fixture_def *def) {
    archive_shape(archive, &def->shape);
    ARCHIVE_RANGE(archive, &def->material, density, tangent_speed);
    p2_archive_bool(archive, &def->material.sensor);
    P2_ARCHIVE_LONGS(archive, def->material.filter.category);
    P2_ARCHIVE_LONGS(archive, def->material.filter.mask);
    P2_ARCHIVE_WORDS(archive, def->material.filter.group);
}

void p2_archive_joint_def(p2_archive *archive, p2_joint_def *def) {
    ARCHIVE_ENUM(archive, def->type, P2_JOINT_TYPE_COUNT - 1);
    ARCHIVE_RANGE(archive, def, body_a, body_b);
    p2_archive_bool(archive, &def->collide_connected);
    ARCHIVE_RANGE(archive, def, break_force, reference_angle);
    p2_archive_bool(archive, &def->limit.enabled);
    ARCHIVE_RANGE(archive, &def->limit, low, high);
    p2_archive_bool(archive, &def->motor.enabled);
    ARCHIVE_RANGE(archive, &def->motor, speed, max_effort);
    p2_archive_bool(archive, &def->spring.enabled);
    ARCHIVE_RANGE(archive, &def->spring, hertz, target);
    ARCHIVE_RANGE(archive, def, length, phase);
}
