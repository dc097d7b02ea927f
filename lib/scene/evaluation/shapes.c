#include "scene/evaluation/shapes.h"

#include "base/maths.h"
#include "scene/evaluation/loops.h"

enum {
    BOX_CORNERS = 4
};

/* How far a box's corner may be from a rectangle's, relative to the size of its coordinates. */
static const double CORNER_TOLERANCE = 1e-4;

static void add_point(p2_evaluator *self, p2_iteration *iteration, void *known) {
    const p2_value *entry = iteration->entry;
    p2_point point =
        p2_read_point(self, entry->kind == P2_VALUE_LIST ? entry : NULL, (p2_point){0});
    if (entry->kind == P2_VALUE_MAPPING) {
        point.x = p2_read_number(self, p2_value_get(entry, P2_KEY_X), NAN);
        point.y = p2_read_number(self, p2_value_get(entry, P2_KEY_Y), NAN);
        bool may_vary =
            self->phase == P2_DRY_RUN && (iteration->condition || iteration->loops.bindings);
        *(bool *)known &= !may_vary;
    }
    *(bool *)known &= !isnan(point.x) && !isnan(point.y);
    bool of_particles = entry->field->key == P2_KEY_POINTS;
    double limit = p2_scaled_limit(self, of_particles ? P2_MAX_PARTICLES : P2_MAX_OBJECTS);
    if ((double)self->stacks.points.count >= limit) {
        p2_reject_excess(self, entry->place, of_particles ? "particles" : "vertices in one shape",
                         limit);
    } else {
        p2_allocated(self, p2_array_push(&self->stacks.points, point));
    }
}

/* Onto the stack of points. False if any of them is not known. */
static bool stack_points(p2_evaluator *self, const p2_value *list) {
    bool known =
        list->kind == P2_VALUE_LIST && !(self->phase == P2_DRY_RUN && (list->marks & P2_HAS_LOOPS));
    for (size_t i = 0; i < p2_list_count(list); i++) {
        known = known && list->items[i].kind != P2_VALUE_INVALID;
    }
    self->stacks.points.count = 0;
    p2_for_each(self, list, add_point, &known);
    /* After an error, a loop whose count is not known has been left out. */
    bool may_lack_points = (list->marks & P2_HAS_LOOPS) && self->report.lost_names;
    return known && !may_lack_points && !p2_should_stop(self);
}

static p2_vec2 *round_points(p2_evaluator *self, const p2_point *points, size_t count) {
    p2_vec2 *rounded = p2_arena_new(&self->scratch, p2_vec2, count);
    for (size_t i = 0; p2_allocated(self, rounded) && i < count; i++) {
        rounded[i] = p2_round_point(points[i]);
    }
    return rounded;
}

p2_vec2 *p2_read_points(p2_evaluator *self, const p2_value *list, size_t *count) {
    bool known = stack_points(self, list);
    *count = self->stacks.points.count;
    return known ? round_points(self, self->stacks.points.items, *count) : NULL;
}

bool p2_keep_vertices(p2_shape *shape, p2_arena *arena) {
    size_t count = shape->vertex_count;
    if (count == 0) {
        return true;
    }
    shape->vertices = p2_arena_copy(arena, shape->vertices, count, sizeof(p2_vec2));
    if (!shape->exact_vertices) {
        return shape->vertices != NULL;
    }
    shape->exact_vertices = p2_arena_copy(arena, shape->exact_vertices, count, sizeof(p2_point));
    return shape->vertices && shape->exact_vertices;
}

/* ---- Transforms ---- */

/* First b, then a. */
static p2_affine compose(p2_affine a, p2_affine b) {
    return (p2_affine){a.xx * b.xx + a.xy * b.yx,        a.xx * b.xy + a.xy * b.yy,
                       a.xx * b.tx + a.xy * b.ty + a.tx, a.yx * b.xx + a.yy * b.yx,
                       a.yx * b.xy + a.yy * b.yy,        a.yx * b.tx + a.yy * b.ty + a.ty};
}

static p2_affine affine_of(const p2_scene_placement *placement) {
    return (p2_affine){placement->cosine, -placement->sine,  placement->position.x,
                       placement->sine,   placement->cosine, placement->position.y};
}

static p2_affine read_matrix(p2_evaluator *self, const p2_value *matrix) {
    double cells[2][3] = {{NAN}, {NAN}};
    for (size_t row = 0; row < p2_list_count(matrix); row++) {
        for (size_t column = 0; column < p2_list_count(&matrix->items[row]); column++) {
            cells[row][column] = p2_read_number(self, &matrix->items[row].items[column], 0);
        }
    }
    return (p2_affine){cells[0][0], cells[0][1], cells[0][2],
                       cells[1][0], cells[1][1], cells[1][2]};
}

static p2_affine read_map(p2_evaluator *self, const p2_value *entry) {
    const p2_value *matrix = p2_value_get(entry, P2_KEY_MATRIX);
    const p2_value *scale = p2_value_get(entry, P2_KEY_SCALE);
    if (matrix) {
        return read_matrix(self, matrix);
    }
    p2_point shift = p2_read_point(self, p2_value_get(entry, P2_KEY_TRANSLATE), (p2_point){0});
    p2_scene_placement placement =
        p2_placement_at(shift, p2_read_number(self, p2_value_get(entry, P2_KEY_ROTATE), 0));
    p2_affine map = affine_of(&placement);
    if (scale && scale->kind == P2_VALUE_LIST) {
        p2_point factors = p2_read_point(self, scale, (p2_point){0});
        map = (p2_affine){.xx = factors.x, .yy = factors.y};
    } else if (scale) {
        map.xx = map.yy = p2_read_number(self, scale, 1);
    }
    p2_point about = p2_read_point(self, p2_value_get(entry, P2_KEY_ABOUT), (p2_point){0});
    map.tx += about.x - (map.xx * about.x + map.xy * about.y);
    map.ty += about.y - (map.yx * about.x + map.yy * about.y);
    return map;
}

static void add_map(p2_evaluator *self, p2_iteration *iteration, void *context) {
    p2_affine *map = context;
    *map = compose(read_map(self, iteration->entry), *map);
}

static bool is_finite(const p2_shape *shape) {
    for (size_t i = 0; i < shape->vertex_count; i++) {
        if (!isfinite(shape->vertices[i].x) || !isfinite(shape->vertices[i].y)) {
            return false;
        }
    }
    return isfinite(shape->radius);
}

static bool apply_map(p2_evaluator *self, p2_shape *shape, const p2_affine *map, p2_place place) {
    p2_error error;
    return !isnan(map->xx + map->xy + map->tx + map->yx + map->yy + map->ty) &&
           p2_succeeded(self, place,
                        p2_shape_transform(shape, map, &error) &&
                            (is_finite(shape) ||
                             p2_fail(&error, "this makes the shape too large to be finite")),
                        &error);
}

void p2_place_shape(p2_evaluator *self, p2_shape *shape, const p2_scene_placement *placement,
                    p2_place place) {
    p2_affine map = affine_of(placement);
    if (placement->angle != 0 || map.tx != 0 || map.ty != 0) {
        apply_map(self, shape, &map, place);
    }
}

/* ---- The kinds of shape ---- */

void p2_box_corners(const p2_scene_placement *placement, p2_point half_size, p2_point corners[4]) {
    for (int i = 0; i < BOX_CORNERS; i++) {
        p2_point corner = {i == 1 || i == 2 ? half_size.x : -half_size.x,
                           i >= 2 ? half_size.y : -half_size.y};
        corners[i] = p2_place_point(placement, corner);
    }
}

static bool lacks(p2_evaluator *self, const p2_entry *entry, const char *keys) {
    p2_reject(self, entry->mapping->place, "a %s needs %s",
              p2_word_for(p2_shape_words, entry->subtype), keys);
    return false;
}

static bool set_vertices(p2_evaluator *self, p2_shape *shape, const p2_point *vertices,
                         size_t count) {
    shape->vertices = round_points(self, vertices, count);
    shape->vertex_count = count;
    if (p2_keeps_doubles(self)) {
        shape->exact_vertices = p2_arena_copy(&self->scratch, vertices, count, sizeof *vertices);
        p2_allocated(self, shape->exact_vertices);
    }
    return shape->vertices != NULL;
}

static p2_point span(const p2_shape *shape, int from, int to) {
    p2_point start = p2_shape_vertex(shape, (size_t)from);
    p2_point end = p2_shape_vertex(shape, (size_t)to);
    return (p2_point){end.x - start.x, end.y - start.y};
}

static bool read_box(p2_evaluator *self, const p2_entry *entry, const p2_shape *present,
                     p2_shape *shape) {
    const p2_value *size = p2_entry_get(entry, P2_KEY_SIZE);
    const p2_value *half_size = p2_entry_get(entry, P2_KEY_HALF_SIZE);
    const p2_value *center = p2_entry_get(entry, P2_KEY_CENTER);
    const p2_value *angle = p2_entry_get(entry, P2_KEY_ANGLE);
    if (present && !size && !half_size && !center && !angle) {
        return p2_allocated(self, p2_keep_vertices(shape, &self->scratch));
    }
    if (!present && !size && !half_size) {
        return lacks(self, entry, "'size' or 'half_size'");
    }
    p2_scene_placement old = {0};
    p2_point half = {0};
    if (present) {
        const p2_point diagonal[] = {p2_shape_vertex(present, 0), p2_shape_vertex(present, 2)};
        p2_point width = span(present, 0, 1);
        p2_point height = span(present, 1, 2);
        half = (p2_point){p2_hypot(width.x, width.y) / 2, p2_hypot(height.x, height.y) / 2};
        old.position =
            (p2_point){(diagonal[0].x + diagonal[1].x) / 2, (diagonal[0].y + diagonal[1].y) / 2};
        old.angle = p2_atan2(width.y, width.x);
    }
    p2_point whole = p2_read_point(self, size, (p2_point){2 * half.x, 2 * half.y});
    half = p2_read_point(self, half_size, (p2_point){whole.x / 2, whole.y / 2});
    p2_point middle = p2_read_point(self, center, old.position);
    p2_scene_placement placement = p2_placement_at(middle, p2_read_number(self, angle, old.angle));
    p2_point corners[BOX_CORNERS];
    p2_box_corners(&placement, half, corners);
    return set_vertices(self, shape, corners, BOX_CORNERS);
}

static bool is_rectangle(const p2_shape *box) {
    p2_point sides[BOX_CORNERS];
    double reach = 0;
    for (int i = 0; i < BOX_CORNERS; i++) {
        sides[i] = span(box, i, (i + 1) % BOX_CORNERS);
        reach += fabs((double)box->vertices[i].x) + fabs((double)box->vertices[i].y);
    }
    for (int i = 0; i < BOX_CORNERS; i++) {
        p2_point a = sides[i];
        p2_point b = sides[(i + 1) % BOX_CORNERS];
        double slack = CORNER_TOLERANCE * reach * (p2_hypot(a.x, a.y) + p2_hypot(b.x, b.y));
        if (fabs(a.x * b.x + a.y * b.y) > slack || a.x * b.y <= a.y * b.x) {
            return false;
        }
    }
    return true;
}

static bool read_listed(p2_evaluator *self, const p2_value *list, p2_shape *shape) {
    if (!stack_points(self, list) ||
        !set_vertices(self, shape, self->stacks.points.items, self->stacks.points.count)) {
        return false;
    }
    size_t wanted = shape->kind == P2_SHAPE_BOX ? BOX_CORNERS : 2;
    if (shape->kind == P2_SHAPE_POLYGON || shape->kind == P2_SHAPE_CHAIN) {
        return true;
    }
    if (shape->vertex_count != wanted) {
        p2_reject(self, list->place, "a %s has %zu %s, and these are %zu",
                  p2_word_for(p2_shape_words, shape->kind), wanted, list->field->name,
                  shape->vertex_count);
        return false;
    }
    if (shape->kind == P2_SHAPE_BOX && !is_rectangle(shape)) {
        p2_reject(self, list->place,
                  "these are not the corners of a rectangle, counter-clockwise; use a polygon");
        return false;
    }
    return true;
}

static bool read_vertices(p2_evaluator *self, const p2_entry *entry, const p2_value *list,
                          const p2_shape *present, p2_shape *shape) {
    if (list) {
        return read_listed(self, list, shape);
    }
    if (shape->kind == P2_SHAPE_BOX) {
        return read_box(self, entry, present, shape);
    }
    if (shape->kind == P2_SHAPE_CIRCLE) {
        p2_point old = present ? p2_shape_vertex(present, 0) : (p2_point){0};
        p2_point center = p2_read_point(self, p2_entry_get(entry, P2_KEY_CENTER), old);
        return set_vertices(self, shape, &center, 1);
    }
    return present ? p2_allocated(self, p2_keep_vertices(shape, &self->scratch))
                   : lacks(self, entry, "'vertices'");
}

static bool check_radius(p2_evaluator *self, const p2_entry *entry, const p2_shape *shape) {
    const p2_value *radius = p2_entry_get(entry, P2_KEY_RADIUS);
    if (shape->radius != 0 || (shape->kind != P2_SHAPE_CIRCLE && shape->kind != P2_SHAPE_CAPSULE)) {
        return true;
    }
    if (!radius) {
        return lacks(self, entry, "'radius'");
    }
    p2_reject(self, radius->place, "the radius of a %s must be positive",
              p2_word_for(p2_shape_words, shape->kind));
    return false;
}

static bool normalize(p2_evaluator *self, p2_shape *shape, p2_place place) {
    bool known = !isnan(shape->radius);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        known = known && !isnan(shape->vertices[i].x) && !isnan(shape->vertices[i].y);
    }
    p2_error error;
    return known &&
           p2_succeeded(self, place,
                        is_finite(shape) ? p2_shape_normalize(shape, &error)
                                         : p2_fail(&error, "this shape is too large to be finite"),
                        &error);
}

bool p2_read_fixture_shape(p2_evaluator *self, const p2_entry *entry, const p2_shape *present,
                           p2_shape *shape) {
    if (entry->subtype == P2_NONE) {
        if (!p2_entry_get(entry, P2_KEY_SHAPE)) {
            p2_reject(self, entry->mapping->place,
                      "this needs a 'shape': circle, box, polygon, capsule, segment or chain");
        }
        *shape = (p2_shape){0};
        return false;
    }
    *shape = present ? *present : (p2_shape){0};
    shape->kind = (p2_shape_kind)entry->subtype;
    p2_store_fields(self, entry, P2_RECORD_SHAPE, shape);
    const p2_value *list =
        p2_entry_get(entry, shape->kind == P2_SHAPE_BOX ? P2_KEY_CORNERS : P2_KEY_VERTICES);
    bool valid = read_vertices(self, entry, list, present, shape);
    valid = check_radius(self, entry, shape) && valid &&
            normalize(self, shape, list ? list->place : entry->mapping->place);

    const p2_value *transform = p2_entry_get(entry, P2_KEY_TRANSFORM);
    if (transform) {
        p2_affine map = {.xx = 1, .yy = 1};
        p2_for_each(self, transform, add_map, &map);
        valid = valid && apply_map(self, shape, &map, transform->key_place);
    }
    if (!valid) {
        *shape = (p2_shape){0};
    }
    return valid;
}

bool p2_read_shape(p2_evaluator *self, const p2_entry *entry, const p2_shape *present,
                   p2_shape *shape) {
    bool valid = p2_read_fixture_shape(self, entry, present, shape);
    shape->exact_vertices = NULL;
    return valid;
}
