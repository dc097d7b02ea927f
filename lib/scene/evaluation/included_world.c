#include "scene/evaluation/included_world.h"

#include "scene/evaluation/settings.h"
#include "scene/evaluation/typed_values.h"

typedef struct world_values {
    p2_settings settings;
    int64_t frames;
    uint64_t seed;
} world_values;

/* As the file has it, whatever the command line replaces. */
static world_values read_as_written(p2_evaluator *self, const p2_inclusion *file) {
    p2_instance *instance = self->instance;
    world_values in_use = {instance->settings, instance->frames, 0};
    p2_scope outside = self->scope;
    self->scope = (p2_scope){file, &file->params, file->key};
    self->report.muted++;
    p2_read_world(self, &(p2_overrides){0});
    const p2_value *seed = p2_value_get(p2_value_get(file->definition, P2_KEY_WORLD), P2_KEY_SEED);
    world_values written = {instance->settings, instance->frames, p2_read_bits(self, seed, 0)};
    self->report.muted--;
    self->scope = outside;
    instance->settings = in_use.settings;
    instance->frames = in_use.frames;
    return written;
}

static bool differs(const p2_value *value, const world_values *a, const world_values *b) {
    const p2_field *field = value->field;
    switch (value->key) {
    case P2_KEY_HZ:
        return a->settings.dt != b->settings.dt;
    case P2_KEY_FRAMES:
        return a->frames != b->frames;
    case P2_KEY_DURATION:
        return fabs((double)a->frames * a->settings.dt - (double)b->frames * b->settings.dt) >
               (a->settings.dt + b->settings.dt) / 2;
    case P2_KEY_SOLVER:
        return a->settings.solver != b->settings.solver;
    case P2_KEY_SEED:
        return a->seed != b->seed;
    default:
        return memcmp((const char *)&a->settings + field->offset,
                      (const char *)&b->settings + field->offset, p2_field_size(field)) != 0;
    }
}

void p2_compare_included_world(p2_evaluator *self) {
    const p2_value *world = p2_top_level(self, P2_KEY_WORLD);
    if (!world || world->kind != P2_VALUE_MAPPING || self->phase == P2_RUNNING ||
        self->report.muted) {
        return;
    }
    world_values own = read_as_written(self, self->scope.inclusion);
    world_values scene = read_as_written(self, self->inclusions.items[0]);
    for (const p2_value *value = world->items; value < world->items + world->count; value++) {
        if (differs(value, &own, &scene)) {
            p2_scene_report(
                self->scene, self->diagnostics, P2_SEVERITY_MILD_WARNING, value->key_place,
                "this '%s' differs from the scene's, and is dropped: only the scene's own "
                "'world' is used",
                value->field->name);
            return;
        }
    }
}
