#include "scene/evaluation/particles.h"

#include "scene/evaluation/shapes.h"
#include "scene/evaluation/substances.h"

/* In diameters. For a system of materials this gives its spacing. */
static const double DEFAULT_STRIDE = 0.75;
/* Of a shape's area, as a margin for the lattice points that its boundary cuts off. */
static const double FILLED_SHARE = 0.9;

static bool read_group_shape(p2_evaluator *self, p2_entry *entry, p2_group_def *group) {
    const p2_value *points = p2_entry_get(entry, P2_KEY_POINTS);
    entry->subtype = points ? P2_SUBTYPE_POINTS : entry->subtype;
    p2_entry_check_subtype(self, entry, &p2_group_section);
    if (!points) {
        return p2_read_shape(self, entry, NULL, &group->shape);
    }
    group->points = p2_read_points(self, points, &group->point_count);
    if (group->points && group->point_count == 0) {
        p2_reject(self, points->place, "a group needs at least one point");
    }
    group->point_count = group->points ? group->point_count : 0;
    return false;
}

/* For the counts that a size estimate cannot know. */
static bool count_entry(p2_evaluator *self, p2_place place) {
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    if (self->phase == P2_READING && (double)++self->initial.particle_entry_count > limit) {
        p2_reject_excess(self, place, P2_PARTICLE_ENTRIES_NOUN, limit);
    }
    return !self->report.halted;
}

/* A shape's count is estimated from its area, on the low side. The initial groups add up. */
static void check_particle_count(p2_evaluator *self, const p2_scene_group *made, bool has_shape) {
    const p2_system_def *system = &self->instance->systems.items[made->system].def;
    const p2_group_def *group = &made->def.group;
    double stride = group->stride > 0 ? group->stride : DEFAULT_STRIDE * 2 * system->radius;
    double limit = p2_scaled_limit(self, P2_MAX_PARTICLES);
    if (!(stride > 0) || system->max_count != 0) {
        return;
    }
    double count =
        has_shape ? floor(FILLED_SHARE * p2_shape_mass(&group->shape, 1).mass / (stride * stride))
                  : (double)group->point_count;
    if (self->phase == P2_READING) {
        count = self->initial.least_particle_count += count;
    }
    if (count > limit) {
        p2_reject_excess(self, made->metadata.place, "particles", limit);
    }
}

void p2_make_group(p2_evaluator *self, p2_iteration *iteration, void *context) {
    const p2_scene_placement *placement = &self->scope.inclusion->world;
    p2_arena_reset(&self->scratch);
    p2_entry entry;
    p2_entry_open(self, &entry, iteration->entry, &p2_group_section);
    p2_scene_group made = {.metadata = p2_read_metadata(self, &entry, P2_OBJECT_GROUP),
                           .system = *(const int32_t *)context,
                           .is_emitter = iteration->entry->field->key == P2_KEY_EMITTERS,
                           .def = p2_default_emitter()};
    made.def.group.position = p2_round_point(placement->position);
    made.def.group.angle = (float)placement->angle;
    bool has_shape = read_group_shape(self, &entry, &made.def.group);
    p2_store_fields(self, &entry, P2_RECORD_EMITTER, &made.def);
    p2_read_continuum(self, &entry, &made);
    if (made.def.from > made.def.until) {
        p2_warn(self, iteration->entry->place,
                "this emitter never emits, as 'from' is after 'until'");
    }
    if (!made.is_emitter && made.system != P2_NONE) {
        check_particle_count(self, &made, has_shape);
    }
    if (count_entry(self, iteration->entry->place)) {
        p2_perform(self, p2_name_place(&entry),
                   &(p2_command){.type = P2_COMMAND_SPAWN,
                                 .object = {.kind = P2_OBJECT_GROUP, .group = made}});
    }
}

typedef P2_ARRAY(p2_drain_def) drain_array;

static void add_drain(p2_evaluator *self, p2_iteration *iteration, void *context) {
    const p2_scene_placement *placement = &self->scope.inclusion->world;
    drain_array *drains = context;
    p2_arena_reset(&self->scratch);
    p2_entry entry;
    p2_entry_open(self, &entry, iteration->entry, &p2_drain_section);
    p2_entry_check_subtype(self, &entry, &p2_drain_section);
    p2_drain_def drain = {.position = p2_round_point(placement->position)};
    p2_store_fields(self, &entry, P2_RECORD_DRAIN, &drain);
    if (entry.subtype == P2_SHAPE_SEGMENT || entry.subtype == P2_SHAPE_CHAIN) {
        p2_reject(self, p2_entry_get(&entry, P2_KEY_SHAPE)->place,
                  "a drain needs a shape that has an inside");
    } else if (count_entry(self, iteration->entry->place) &&
               p2_read_shape(self, &entry, NULL, &drain.shape)) {
        p2_scene_placement rotation = p2_placement_at((p2_point){0}, placement->angle);
        p2_place_shape(self, &drain.shape, &rotation, iteration->entry->place);
        drain.shape.vertices = p2_arena_copy(&self->arena, drain.shape.vertices,
                                             drain.shape.vertex_count, sizeof(p2_vec2));
        p2_allocated(self, drain.shape.vertices && p2_array_push(drains, drain));
    }
}

void p2_make_system(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    if (!count_entry(self, iteration->entry->place)) {
        return;
    }
    p2_scene_system system = {.place = iteration->entry->place, .def = p2_default_system()};
    p2_store_mapping(self, iteration->entry, P2_RECORD_SYSTEM, &system.def);
    p2_finish_system(self, iteration->entry, &system.def);
    drain_array drains = {0};
    p2_for_each(self, p2_value_get(iteration->entry, P2_KEY_DRAINS), add_drain, &drains);
    system.drains = p2_arena_copy(&self->arena, drains.items, drains.count, sizeof *drains.items);
    system.drain_count = drains.count;
    p2_array_free(&drains);
    int32_t index = (int32_t)self->instance->systems.count;
    if (p2_allocated(self, system.drains && p2_array_push(&self->instance->systems, system))) {
        p2_for_each(self, p2_value_get(iteration->entry, P2_KEY_GROUPS), p2_make_group, &index);
        p2_for_each(self, p2_value_get(iteration->entry, P2_KEY_EMITTERS), p2_make_group, &index);
    }
}
