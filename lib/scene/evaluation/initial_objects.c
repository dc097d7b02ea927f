#include "scene/evaluation/initial_objects.h"

#include "base/maths.h"
#include "base/number_text.h"
#include "base/search.h"
#include "geometry/convex.h"
#include "scene/evaluation/shapes.h"

#include <assert.h>
#include <string.h>

/* Fixtures are numbered through all bodies. */
static int32_t find_fixture(p2_evaluator *self, const char *name) {
    for (size_t dot = strlen(name); dot-- > 0;) {
        int kind = P2_NONE;
        int32_t index = name[dot] == '.' ? p2_find_initial(self, name, dot, &kind) : P2_NONE;
        int32_t place =
            kind == P2_OBJECT_BODY ? p2_find_initial_fixture(self, index, name + dot + 1) : P2_NONE;
        if (place != P2_NONE) {
            return self->initial.first_fixtures.items[index] + place;
        }
    }
    return P2_NONE;
}

static int32_t find(void *context, p2_object_kind kind, const p2_reference *name) {
    if (kind == P2_OBJECT_FIXTURE) {
        return find_fixture(context, name->text);
    }
    int found = P2_NONE;
    int32_t index = p2_find_initial(context, name->text, strlen(name->text), &found);
    return found == (int)kind ? index : P2_NONE;
}

static bool is_at_most(const void *first_fixture, const void *id) {
    return *(const int32_t *)first_fixture <= *(const int32_t *)id;
}

static void get(void *context, p2_object *object) {
    const p2_evaluator *self = context;
    const p2_instance *instance = self->instance;
    const p2_int_array *firsts = &self->initial.first_fixtures;
    if (object->kind == P2_OBJECT_BODY) {
        object->body.def = instance->bodies.items[object->id].def;
    } else if (object->kind == P2_OBJECT_JOINT) {
        object->joint.def = instance->joints.items[object->id].def;
    } else {
        size_t owner = p2_array_lower_bound(firsts, &object->id, is_at_most) - 1;
        object->owner = (int32_t)owner;
        object->fixture = instance->bodies.items[owner].fixtures[object->id - firsts->items[owner]];
    }
}

/* ---- Clearance ---- */

/* Appends the body's convex parts to the obstacles, where it is placed. */
static bool add_obstacles(p2_evaluator *self, const p2_scene_body *body) {
    size_t first = self->initial.obstacles.count;
    for (size_t i = 0; i < body->fixture_count; i++) {
        if (!p2_shape_split(&body->fixtures[i].shape, &self->initial.obstacles)) {
            return false;
        }
    }
    p2_transform frame = {body->def.position, p2_rotation_of(body->def.angle)};
    for (size_t i = first; i < self->initial.obstacles.count; i++) {
        self->initial.obstacles.items[i] =
            p2_convex_placed(&self->initial.obstacles.items[i], frame);
    }
    return true;
}

static p2_bounds bounds_of(const p2_convex *piece) {
    return p2_convex_bounds(piece, (p2_transform){.rotation = {1, 0}});
}

/* Adds the bodies that have been made since the last search to the obstacles. */
static bool catch_up(p2_evaluator *self) {
    for (; self->initial.obstacle_body_count < self->instance->bodies.count;
         self->initial.obstacle_body_count++) {
        size_t first = self->initial.obstacles.count;
        if (!add_obstacles(self,
                           &self->instance->bodies.items[self->initial.obstacle_body_count])) {
            return false;
        }
        for (size_t i = first; i < self->initial.obstacles.count; i++) {
            if (p2_tree_insert(&self->initial.obstacle_tree,
                               bounds_of(&self->initial.obstacles.items[i]), (int32_t)i) < 0) {
                return false;
            }
        }
    }
    return true;
}

static bool query_clearance(void *context, const p2_query *query, double *clear) {
    assert(query->type == P2_QUERY_CLEARANCE);
    p2_evaluator *self = context;
    p2_convex_array *obstacles = &self->initial.obstacles;
    p2_int_array *near = &self->stacks.targets;
    bool good = catch_up(self);
    size_t first = obstacles->count;
    good = good && add_obstacles(self, &query->body->body);
    *clear = 1;
    for (size_t i = first; good && *clear != 0 && i < obstacles->count; i++) {
        const p2_convex *piece = &obstacles->items[i];
        good = p2_tree_query(&self->initial.obstacle_tree,
                             p2_bounds_widen(bounds_of(piece), query->gap), near);
        for (size_t j = 0; *clear != 0 && j < near->count; j++) {
            *clear = p2_convex_gap(&obstacles->items[near->items[j]], piece).distance >= query->gap;
        }
        near->count = 0;
    }
    obstacles->count = first;
    return good;
}

/* ---- Adding ---- */

static const p2_metadata *metadata_at(const p2_instance *instance, int kind, int32_t index) {
    if (kind == P2_OBJECT_BODY) {
        return &instance->bodies.items[index].metadata;
    }
    return kind == P2_OBJECT_JOINT ? &instance->joints.items[index].metadata
                                   : &instance->groups.items[index].metadata;
}

static bool claim_name(p2_evaluator *self, const char *name, int kind, size_t index,
                       p2_error *error) {
    int other = P2_NONE;
    int32_t earlier = p2_find_initial(self, name, strlen(name), &other);
    if (other == P2_NONE) {
        bool needs_no_table =
            kind < P2_OBJECT_KIND_COUNT && p2_number_in_name(name, strlen(name)) == (int64_t)index;
        return p2_allocated(self,
                            index < INT32_MAX / P2_NAMED_KIND_COUNT &&
                                (needs_no_table ||
                                 p2_name_table_set(&self->names.indices, name,
                                                   (int32_t)index * P2_NAMED_KIND_COUNT + kind))) ||
               p2_fail_memory(error);
    }
    if (other >= P2_NAMED_PROBE) {
        return p2_fail(error, "duplicate name '%s'; a %s has it too", name, p2_kind_name(other));
    }
    const p2_metadata *first = metadata_at(self->instance, other, earlier);
    return p2_fail(error, "duplicate name '%s'; the %s on line %u has it too%s", name,
                   p2_kind_name(other), first->place.line, first->named ? "" : ", by its number");
}

void p2_claim_name(p2_evaluator *self, const char *name, int kind, size_t index, p2_place place) {
    p2_error error;
    p2_succeeded(self, place, claim_name(self, name, kind, index, &error), &error);
}

/* Gives the object a lasting name, and claims it. */
static bool register_name(p2_evaluator *self, p2_metadata *metadata, int kind, size_t index,
                          p2_error *error) {
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    if ((double)index >= limit) {
        p2_reject_excess(self, metadata->place,
                         kind == P2_OBJECT_BODY ? "bodies" : "joints or groups", limit);
        return false;
    }
    char numbered[sizeof "fixture" + P2_NUMBER_CAPACITY];
    if (!metadata->name) {
        p2_format_unsigned(stpcpy(numbered, p2_object_kind_name((p2_object_kind)kind)), index);
    }
    const char *name = metadata->name ? metadata->name : numbered;
    metadata->name = p2_arena_string(&self->names.texts, name, strlen(name));
    return p2_allocated(self, metadata->name) &&
           claim_name(self, metadata->name, kind, index, error) &&
           p2_allocated(self, p2_array_push(&self->names.initial[kind], metadata->name));
}

static bool keep_points(p2_evaluator *self, p2_vec2 **points, size_t count) {
    *points =
        count > 0 ? p2_arena_copy(&self->initial.arena, *points, count, sizeof **points) : NULL;
    return *points || count == 0;
}

static bool keep_labels(p2_evaluator *self, p2_scene_body *body) {
    size_t count = body->label_count;
    body->labels =
        count > 0 ? p2_arena_copy(&self->initial.arena, body->labels, count, sizeof *body->labels)
                  : NULL;
    return body->labels || count == 0;
}

static bool keep_fixtures(p2_evaluator *self, p2_scene_body *body) {
    body->fixtures = p2_arena_copy(&self->initial.arena, body->fixtures, body->fixture_count,
                                   sizeof *body->fixtures);
    bool good = body->fixtures &&
                p2_array_push(&self->initial.first_fixtures, (int32_t)self->initial.fixture_count);
    for (size_t i = 0; good && i < body->fixture_count; i++) {
        p2_metadata *metadata = &body->fixtures[i].metadata;
        metadata->name = metadata->named ? p2_arena_string(&self->initial.arena, metadata->name,
                                                           strlen(metadata->name))
                                         : metadata->name;
        good = metadata->name && p2_keep_vertices(&body->fixtures[i].shape, &self->initial.arena);
    }
    self->initial.fixture_count += body->fixture_count;
    return good;
}

static bool spawn(void *context, p2_command *command, p2_error *error) {
    assert(command->type == P2_COMMAND_SPAWN && command->object.kind != P2_OBJECT_FIXTURE);
    p2_evaluator *self = context;
    p2_instance *instance = self->instance;
    p2_object *kept = &command->object;
    if (kept->kind == P2_OBJECT_BODY) {
        return register_name(self, &kept->body.metadata, P2_OBJECT_BODY, instance->bodies.count,
                             error) &&
               p2_allocated(self, keep_fixtures(self, &kept->body) &&
                                      keep_labels(self, &kept->body) &&
                                      p2_array_push(&instance->bodies, kept->body));
    }
    if (kept->kind == P2_OBJECT_JOINT) {
        return register_name(self, &kept->joint.metadata, P2_OBJECT_JOINT, instance->joints.count,
                             error) &&
               p2_allocated(self, p2_array_push(&instance->joints, kept->joint));
    }
    p2_group_def *def = &kept->group.def.group;
    return register_name(self, &kept->group.metadata, P2_OBJECT_GROUP, instance->groups.count,
                         error) &&
           p2_allocated(self,
                        keep_points(self, &def->points, def->point_count) &&
                            keep_points(self, &def->shape.vertices, def->shape.vertex_count) &&
                            keep_points(self, &def->fixed.vertices, def->fixed.vertex_count) &&
                            p2_array_push(&instance->groups, kept->group));
}

const p2_host p2_initial_host = {
    .find = find, .get = get, .query = query_clearance, .perform = spawn};
